package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

const (
	callTimeout = time.Minute
	maxReply    = 32 << 20
	maxError    = 1000
)

type object = map[string]any

// client is gh or glab, whose api commands take the same flags.
type client struct {
	name, path, host string
	env              []string
}

// call sends a body and decodes a reply, either of which may be nil. It runs
// outside any repository, whose settings the program would read.
func (c client) call(ctx context.Context, method, endpoint string, body object, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.path, "api", "--hostname="+c.host, "--method="+method, endpoint)
	if body != nil {
		data, err := json.Marshal(body)
		if err != nil {
			return err
		}
		cmd.Args, cmd.Stdin = append(cmd.Args, "--header=Content-Type: application/json", "--input=-"), bytes.NewReader(data)
	}
	stdout, stderr := &process.Head{Limit: maxReply}, &process.Head{Limit: maxError}
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = "/", stdout, stderr, time.Second
	cmd.Env = slices.Concat(c.env, []string{"NO_COLOR=1", "CLICOLOR_FORCE=0", "GH_FORCE_TTY=", "GH_NO_UPDATE_NOTIFIER=1", "GLAB_CHECK_UPDATE=false"})
	if err := cmd.Run(); err != nil {
		said := api.OneLine(fmt.Sprintf("%s %.*s", stderr, maxError, stdout))
		return fmt.Errorf("`%s api` failed: %s", c.name, cmp.Or(said, err.Error()))
	}
	if reply == nil {
		return nil
	}
	if err := json.Unmarshal([]byte(stdout.String()), reply); err != nil {
		return fmt.Errorf("read what `%s api` printed: %w", c.name, err)
	}
	return nil
}
