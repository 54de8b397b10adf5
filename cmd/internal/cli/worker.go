package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"gopkg.in/natefinch/lumberjack.v2"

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

// A log file is rotated at this size, and so many old ones are kept.
const (
	logMegabytes = 10
	oldLogs      = 5
)

type workerCommand struct {
	workerFlags
	logFlags
	LogFile string `help:"Log to this file, which is rotated, in place of stderr." placeholder:"FILE" type:"path"`

	Start     runWorker       `cmd:"" name:"run" default:"1" help:"Run until stopped. This is the default."`
	Install   installWorker   `cmd:"" help:"Run a worker with these flags as a service of this user's."`
	Uninstall uninstallWorker `cmd:"" help:"Stop and remove that service. Its checkouts stay."`
}

// workerFlags says which server a worker serves, and how.
type workerFlags struct {
	URL       string     `help:"The server's URL. Defaults to the server running on the data directory." placeholder:"URL"`
	TokenFile []string   `help:"A file that holds a worker token, in place of INTRAY_TOKEN. Repeat it to serve several workspaces." placeholder:"FILE" sep:"none"`
	Workspace string     `help:"The workspace's slug. Defaults to the token's." placeholder:"SLUG"`
	Data      string     `help:"The data directory." placeholder:"DIR" type:"path"`
	AllowRepo []string   `help:"Clone only repositories that start with this, which may be a local path. Repeat it for each." placeholder:"PREFIX"`
	Agents    agentFlags `embed:""`
}

func (f *workerFlags) Validate() error { return f.Agents.validate() }

var errNoToken = errors.New("a worker needs a worker token: give --token-file or set INTRAY_TOKEN")

// config gives as much of the configuration as it can, also with an error.
func (f *workerFlags) config(log *slog.Logger) (worker.Config, error) {
	dir, err := datadir.Resolve(f.Data)
	config := f.Agents.config(dir, workerDir, log)
	config.AllowRepos = f.AllowRepo
	if err != nil {
		return config, err
	}
	files := []string{""} // which stands for INTRAY_TOKEN
	if len(f.TokenFile) > 0 {
		files = f.TokenFile
	}
	for i, file := range files {
		if file != "" {
			file = expandPath(file)
			config.Hide = append(config.Hide, file)
		}
		client, err := (&remote.Target{URL: f.URL, TokenFile: file, Data: f.Data}).Client()
		switch {
		case err != nil:
			return config, err
		case client.Token == "":
			return config, errNoToken
		case i == 0:
			config.URL, config.Workspace, config.Token = client.URL, f.Workspace, client.Token
		default:
			config.MoreTokens = append(config.MoreTokens, client.Token)
		}
	}
	return config, nil
}

type runWorker struct{}

func (runWorker) Run(ctx context.Context, c *workerCommand) error {
	log := c.logger(os.Stderr)
	if c.LogFile != "" {
		file := &lumberjack.Logger{Filename: c.LogFile, MaxSize: logMegabytes, MaxBackups: oldLogs}
		defer file.Close()
		if _, err := file.Write(nil); err != nil {
			return err
		}
		log = c.logger(file)
	}
	config, err := c.config(log)
	if err == nil {
		err = worker.Run(ctx, config)
	}
	if err != nil && c.LogFile != "" {
		log.Error("the worker has stopped", "error", err)
	}
	return err
}
