package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"time"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/cmd/internal/cli/desk"
	"github.com/intray/intray/cmd/internal/cli/remote"
	"github.com/intray/intray/cmd/internal/worker"
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

// savingPoll paces the wait for a stopped agent's last checkpoint.
const savingPoll = 200 * time.Millisecond

// deskFlags names a task, to work on in the data directory's desk.
type deskFlags struct{ remote.OneItem }

func (f *deskFlags) with(ctx context.Context, use func(*api.Client, *desk.Copy) error) error {
	server, err := f.ProvideClient(ctx)
	if err != nil {
		return err
	}
	dir, err := datadir.Resolve(f.Data)
	if err != nil {
		return err
	}
	work, err := desk.Open(ctx, server, filepath.Join(dir, "desk"), f.ID)
	if err != nil {
		return err
	}
	defer work.Close()
	return use(server, work)
}

type checkoutCommand struct {
	deskFlags
	Replace bool `help:"If both you and the task have changed the work, keep yours as a commit and bring the task's."`
}

func (c *checkoutCommand) Run(ctx context.Context) error {
	return c.with(ctx, func(_ *api.Client, work *desk.Copy) error { return c.bring(ctx, work) })
}

// bring prints only the directory, for cd to take.
func (c *checkoutCommand) bring(ctx context.Context, work *desk.Copy) error {
	kept, err := work.Bring(ctx, c.Replace)
	if kept != "" {
		fmt.Fprintln(os.Stderr, "Your changes are kept. To bring them back, run there: git merge", kept)
	}
	if err != nil {
		return err
	}
	return c.Say(map[string]string{"dir": work.Dir}, work.Dir)
}

type takeCommand struct {
	checkoutCommand
	With string `help:"The CLI to open: claude, codex or none. The default, auto, prefers the task's own." enum:"auto,claude,codex,none" default:"auto"`
}

func (c *takeCommand) Run(ctx context.Context) error {
	var dir, runtime string
	err := c.with(ctx, func(server *api.Client, work *desk.Copy) (err error) {
		if _, err := server.Take(ctx, c.ID); err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "The task is paused until you run: intray give %s\n", work.Task.ID)
		if runtime, err = awaitSaved(ctx, server, c.ID); err != nil {
			return err
		}
		thread, err := remote.Thread(ctx, server, c.ID)
		if err != nil {
			return err
		}
		dir = work.Dir
		return errors.Join(c.bring(ctx, work), os.WriteFile(dir+".thread.md", []byte(thread), 0o600))
	})
	if err != nil {
		return err
	}
	return c.open(dir, runtime)
}

// awaitSaved returns once the task's checkpoint is its agent's last, with that agent's runtime.
func awaitSaved(ctx context.Context, server *api.Client, id string) (runtime string, err error) {
	for {
		sessions, err := server.Sessions(ctx, id)
		if err != nil || !slices.ContainsFunc(sessions, func(s api.Session) bool { return s.Saving }) {
			for _, session := range sessions {
				if slices.Contains(api.AgentRuntimes(), session.Runtime) {
					runtime = session.Runtime
				}
			}
			return runtime, err
		}
		time.Sleep(savingPoll) // the next call ends with ctx
	}
}

// open runs the person's own CLI in dir. Under auto, it is fine to have none.
func (c *takeCommand) open(dir, runtime string) error {
	clis := slices.DeleteFunc(worker.CLIs(), func(cli agent.CLI) bool {
		return cli.Name != c.With && (c.With != "auto" || agent.Find(cli.Name, os.Environ()) == "")
	})
	if len(clis) == 0 {
		return nil
	}
	cli := clis[max(0, slices.IndexFunc(clis, func(cli agent.CLI) bool { return cli.Name == runtime }))]
	cmd, err := cli.Interactive(os.Environ(), dir, dir+".thread.md")
	if err != nil {
		return err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl-C is the CLI's
	err = cmd.Run()
	fmt.Fprintf(os.Stderr, "When you are done in %s, run: intray give %s\n", dir, c.ID)
	return err
}

type giveCommand struct {
	deskFlags
	Text string `help:"Words for the agent." placeholder:"TEXT"`
}

func (c *giveCommand) Run(ctx context.Context) error {
	return c.with(ctx, func(server *api.Client, work *desk.Copy) error {
		sent, err := work.Send(ctx)
		if err != nil {
			return err
		}
		task, err := server.Give(ctx, c.ID, api.Give{Text: c.Text})
		switch {
		case err != nil:
			return err
		case sent:
			return c.Say(task, fmt.Sprintf("Gave %s back, with your changes.", task.ID))
		}
		return c.Say(task, fmt.Sprintf("Gave %s back. There were no new changes in %s.", task.ID, work.Dir))
	})
}
