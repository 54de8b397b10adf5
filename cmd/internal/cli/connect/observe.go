package connect

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/intray/intray/server/api"
)

const (
	maxEvent    = 64 << 20 // bytes; an event may hold a tool's whole output
	sendTimeout = 10 * time.Second

	// reportVariable hands a report to the process that sends it.
	reportVariable = "INTRAY_OBSERVED"
	// workerVariable is set for every agent that a worker runs.
	workerVariable = "INTRAY_ARTIFACTS"
)

// Observe is the hook of the connection in dir. The CLI waits for it, so it only
// reads the event and notes the time, which orders the reports. A copy of the
// program, cut loose from the CLI, does the sending.
func Observe(ctx context.Context, dir, state string, event io.Reader) error {
	if report := os.Getenv(reportVariable); report != "" {
		return send(ctx, dir, report)
	}
	report := api.TerminalReport{State: api.TerminalState(state), At: time.Now()}
	if state == ended {
		report.State, report.Ended = api.TerminalFinished, true
	}
	var session struct {
		ID  string `json:"session_id"`
		Dir string `json:"cwd"`
	}
	if err := json.NewDecoder(io.LimitReader(event, maxEvent)).Decode(&session); err != nil {
		return fmt.Errorf("read the event: %w", err)
	}
	if os.Getenv(workerVariable) != "" {
		return nil
	}
	report.ID, report.Folder = session.ID, filepath.Base(session.Dir)
	encoded, err := json.Marshal(report)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	sender := exec.Command(self, "observe", dir, state) //nolint:noctx // it outlives us, and ends by itself
	sender.Dir, sender.Env = "/", append(os.Environ(), reportVariable+"="+string(encoded))
	sender.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return sender.Start()
}

func send(ctx context.Context, dir, encoded string) error {
	c, err := load(dir)
	if err != nil {
		return err
	}
	var report api.TerminalReport
	if err := json.Unmarshal([]byte(encoded), &report); err != nil {
		return err
	}
	report.Runtime = c.Runtime
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	return c.client().ReportTerminal(ctx, report)
}
