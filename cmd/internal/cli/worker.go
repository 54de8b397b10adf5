package cli

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/cmd/internal/cli/remote"
	"github.com/intray/intray/cmd/internal/worker"
)

// The two kinds of worker have a directory each, so that a server and a worker
// can be given the same data directory.
const (
	workerDir      = "worker"
	localWorkerDir = "local-worker"
)

// agentFlags says how a worker runs its agents.
type agentFlags struct {
	Slots   int               `help:"How many sessions the worker runs at once." default:"2"`
	Permit  worker.Permit     `help:"The most that agents may do unasked: ask, sandbox or all." enum:"ask,sandbox,all" default:"sandbox"`
	Command map[string]string `help:"Make a program a runtime. Repeat it for each." placeholder:"NAME=PATH"`
	PassEnv []string          `help:"A variable that agents get beyond the allow-list. Repeat it for each." placeholder:"NAME"`
}

func (f agentFlags) validate() error {
	if f.Slots < 1 {
		return errors.New("--slots must be at least 1")
	}
	return nil
}

// config sets up a worker in a folder of the data directory. The rest of that
// directory, and the default one, may hold a server's tokens and database.
func (f agentFlags) config(dataDir, folder string, log *slog.Logger) worker.Config {
	hide := []string{dataDir}
	if usual, err := datadir.Resolve(""); err == nil && usual != dataDir {
		hide = append(hide, usual)
	}
	return worker.Config{
		DataDir: filepath.Join(dataDir, folder), Hide: hide,
		Slots: f.Slots, Permit: f.Permit, Commands: f.Command, PassEnv: f.PassEnv, Log: log,
	}
}

type workerCommand struct {
	remote.Target
	Agents    agentFlags `embed:""`
	AllowRepo []string   `help:"Clone only repositories that start with this, which may be a local path. Repeat it for each." placeholder:"PREFIX"`
}

func (c *workerCommand) Validate() error { return c.Agents.validate() }

func (c *workerCommand) Run(ctx context.Context, log *slog.Logger) error {
	client, err := c.Client()
	if err != nil {
		return err
	}
	if client.Token == "" {
		return errors.New("a worker needs a worker token: give --token-file or set INTRAY_TOKEN")
	}
	dir, err := datadir.Resolve(c.Data)
	if err != nil {
		return err
	}
	config := c.Agents.config(dir, workerDir, log)
	config.URL, config.Workspace, config.Token = client.URL, client.Workspace, client.Token
	config.AllowRepos = c.AllowRepo
	if c.TokenFile != "" {
		config.Hide = append(config.Hide, c.TokenFile)
	}
	return worker.Run(ctx, config)
}

// workerCommands is the commands for a machine that runs agents.
type workerCommands struct {
	Worker workerCommand `cmd:"" help:"Run agents on this machine for a server."`
}
