package remote

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

type logs struct {
	OneItem
	Follow bool `short:"f" help:"Keep printing, through later sessions, until the task is no longer queued or running."`
	All    bool `help:"Start at the task's first session, not its latest."`

	session, offset int // how far the printing has come
}

// logLine is a line of the JSON.
type logLine struct {
	Session string `json:"session"`
	Offset  int    `json:"offset"`
	Line    string `json:"line"`
}

func (c *logs) Run(ctx context.Context, client *api.Client) error {
	if !c.Follow {
		_, err := c.catchUp(ctx, client)
		return err
	}
	var idle, down bool
	return untilInterrupted(ctx, poll(ctx, func(ctx context.Context) (bool, error) {
		live, err := c.catchUp(ctx, client)
		if err != nil {
			return false, err
		}
		over := idle && !live // a stopped session's last lines may come just after its end
		idle, down = !live, false
		return over, nil
	}, func(err error) {
		if !down {
			remark("Waiting for the server: %s", err)
		}
		down = true
	}))
}

// catchUp prints the lines that are new, and reports whether a session is queued or running.
func (c *logs) catchUp(ctx context.Context, client *api.Client) (live bool, err error) {
	task, err := client.Get(ctx, c.ID)
	if err != nil {
		return false, err
	}
	sessions, err := client.Sessions(ctx, c.ID)
	if err != nil {
		return false, err
	}
	live = task.Session != "" || slices.ContainsFunc(sessions, func(s api.Session) bool { return s.Saving || s.State == api.StateRunning })
	sessions = slices.DeleteFunc(sessions, func(s api.Session) bool { return s.StartedAt.IsZero() })
	if len(sessions) == 0 && !c.Follow {
		remark("No session of this task has started.")
	}
	if !c.All {
		c.session, c.All = max(len(sessions)-1, 0), true // and all that follow it
	}
	for n := c.session; n < len(sessions); n++ {
		if n != c.session {
			c.session, c.offset = n, 0
		}
		if err := c.read(ctx, client, sessions[n].ID); err != nil {
			return false, err
		}
	}
	return live, nil
}

func (c *logs) read(ctx context.Context, client *api.Client, session string) error {
	for {
		log, err := client.ReadLog(ctx, session, api.LogQuery{Offset: c.offset})
		if err != nil || len(log.Lines) == 0 {
			return err
		}
		for i, line := range log.Lines {
			if err := c.printLine(logLine{session, log.Offset + i, line}, func(w io.Writer) {
				paint(w, style(when(strings.HasPrefix(line, api.LogOutput), string(faint))), api.UnixLines(strings.TrimSuffix(line, "\r")))
				fmt.Fprintln(w)
			}); err != nil {
				return err
			}
			c.offset = log.Offset + i + 1
		}
	}
}
