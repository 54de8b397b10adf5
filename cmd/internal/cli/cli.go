// Package cli holds the commands that people and scripts type.
package cli

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/cmd/internal/cli/remote"
	"github.com/intray/intray/server"
)

// Mount adds routes, such as the pages, to a server before it starts.
type Mount func(*server.Server)

type commands struct {
	Serve serveCommand `cmd:"" help:"Run the server, by default with a private database and a local worker."`
	workerCommands
	Admin adminCommand `cmd:"" help:"Make credentials directly in the database."`

	Login  remote.Login  `cmd:"" help:"Sign this terminal in to a server, through any browser."`
	Logout remote.Logout `cmd:"" help:"Revoke and forget what login saved."`
	Add    remote.Add    `cmd:"" help:"File an item and print its id."`
	Ls     remote.List   `cmd:"" help:"List the inbox, or another lane."`
	Show   remote.Show   `cmd:"" help:"Print an item with its thread and options."`
	Answer remote.Answer `cmd:"" help:"Pick an option, or reply in words."`

	Project  remote.Project  `cmd:"" help:"Print or change how a project is built and merged."`
	Preview  remote.Preview  `cmd:"" help:"Run a task's work on a worker for a while, and print its address."`
	Checkout checkoutCommand `cmd:"" help:"Bring a task's work to this machine, and print its directory."`
	Take     takeCommand     `cmd:"" help:"Pause a task, and open your own agent CLI on its work."`
	Give     giveCommand     `cmd:"" help:"Hand a task back to its agent, with your changes."`

	Agent    remote.Agent    `cmd:"" help:"Add, list and remove named agents."`
	Schedule remote.Schedule `cmd:"" help:"Start agents and workflows by the clock."`
	Workflow remote.Workflow `cmd:"" help:"Save and run graphs of agent steps and human gates."`
	webhookCommands

	memoryCommands
	kitCommands
	connectCommands
	transferCommands
	releaseCommands
}

// Run carries out the command in args and gives the exit code.
func Run(args []string, mount Mount) int {
	forgetEmptyVariables()
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := newParser().Parse(args)
	if err != nil {
		fmt.Fprintf(os.Stderr, "intray: %s\nSee intray --help.\n", remote.Printable(err.Error()))
		return 2
	}

	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	command.BindTo(ctx, (*context.Context)(nil))
	if err := command.Run(mount, slog.New(slog.NewTextHandler(os.Stderr, nil))); err != nil {
		fmt.Fprintln(os.Stderr, "intray:", remote.Printable(err.Error()))
		return 1
	}
	return 0
}

func newParser() *kong.Kong {
	return kong.Must(&commands{},
		kong.Name("intray"),
		kong.Description("A team's inbox for its coding agents."),
		kong.DefaultEnvars("INTRAY"),
		kong.Vars{"addr": defaultAddr, "lease": server.DefaultLease.String(), "rate": strconv.Itoa(auth.DefaultRate)},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
}

// forgetEmptyVariables makes an empty variable mean the default, as templates
// for containers and services expect. As a path it would mean the working directory.
func forgetEmptyVariables() {
	for _, setting := range os.Environ() {
		if name, value, _ := strings.Cut(setting, "="); value == "" && strings.HasPrefix(name, "INTRAY_") {
			os.Unsetenv(name)
		}
	}
}

// stopSignals includes a closed terminal's, unless nohup has said to ignore that.
func stopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}
