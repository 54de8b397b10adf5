package connect

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/intray/intray/server/api"
)

const sendTimeout = 10 * time.Second

//go:embed observe.sh
var hookScript []byte

// Observe reports an event for the connection in dir. Its hook starts it in the
// background, and says when the event came.
func Observe(ctx context.Context, dir, state, at string, event io.Reader) error {
	c, err := load(dir)
	if err != nil {
		return err
	}
	report := api.TerminalReport{Runtime: c.Runtime, State: api.TerminalState(state)}
	if report.At, err = time.Parse(time.RFC3339Nano, at); err != nil { // not every date has %N
		report.At = time.Now()
	}
	if state == ended {
		report.State, report.Ended = api.TerminalFinished, true
	}
	var session struct {
		ID  string `json:"session_id"`
		Dir string `json:"cwd"`
	}
	if err := json.NewDecoder(event).Decode(&session); err != nil {
		return fmt.Errorf("read the event: %w", err)
	}
	report.ID, report.Folder = session.ID, filepath.Base(session.Dir)
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	return c.client().ReportTerminal(ctx, report)
}
