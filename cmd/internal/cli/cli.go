// Package cli holds the commands that people and scripts type.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"reflect"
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
	remote.Inbox
	remote.Items

	Diff     remote.Diff     `cmd:"" help:"Print what a task's work changes."`
	Preview  remote.Preview  `cmd:"" help:"Run a task's work on a worker, and print its address."`
	Checkout checkoutCommand `cmd:"" help:"Bring a task's work here, and print its directory."`
	Take     takeCommand     `cmd:"" help:"Pause a task, and open your own agent CLI on its work."`
	Give     giveCommand     `cmd:"" help:"Hand a task back to its agent, with your changes."`

	Project   remote.Project   `cmd:"" help:"Add, list, rank and set up projects."`
	Agent     remote.Agent     `cmd:"" help:"Add, list and change named agents."`
	Schedule  remote.Schedule  `cmd:"" help:"Start agents and workflows by the clock."`
	Workflow  remote.Workflow  `cmd:"" help:"Save and run graphs of agent steps and human gates."`
	Hook      remote.Hook      `cmd:"" help:"Manage the webhooks that other services deliver to."`
	Note      remote.Note      `cmd:"" help:"Keep the notes that agents start with."`
	Decisions remote.Decisions `cmd:"" help:"List or search what the team has decided."`
	Skill     remote.Skill     `cmd:"" help:"Upload SKILL.md folders, and grant them to agents."`
	Connector remote.Connector `cmd:"" help:"Give agents the tools of MCP servers."`
	Secret    remote.Secret    `cmd:"" help:"Keep secrets, and grant them to agents and projects."`

	remote.Team
	Workers remote.Workers `cmd:"" help:"List, pause and resume the workspace's workers."`
	Fleet   remote.Fleet   `cmd:"" help:"Pause all work, cap it, and see what it has used."`
	Import  remote.Import  `cmd:"" help:"File tasks from a list, JSON Lines or a CSV."`
	Export  exportCommand  `cmd:"" help:"Write the whole workspace to a file."`

	Login      remote.Login      `cmd:"" help:"Sign this terminal in, through any browser."`
	Logout     remote.Logout     `cmd:"" help:"Revoke and forget what login saved."`
	Status     remote.Status     `cmd:"" help:"Print the server, the workspace and who I am."`
	Connect    connectCommand    `cmd:"" help:"Add Intray's tools to your own Claude Code or Codex."`
	Disconnect disconnectCommand `cmd:"" help:"Undo connect, and revoke its token."`
	Terminals  remote.Terminals  `cmd:"" help:"List the observed sessions in your own terminals."`
	Observe    observeCommand    `cmd:"" hidden:"" help:"Report an event of an observed session."`
	API        remote.API        `cmd:"" help:"Make any call of the HTTP API."`
	Completion completionCommand `cmd:"" help:"Print a shell's completion script."`
	Version    versionCommand    `cmd:"" help:"Print this program's version."`

	Serve  serveCommand  `cmd:"" help:"Run the server, with a database and a worker."`
	Worker workerCommand `cmd:"" help:"Run agents on this machine for a server."`
	Doctor doctorCommand `cmd:"" help:"Check that this machine can run agents, given a worker's flags."`
	Admin  adminCommand  `cmd:"" help:"Make credentials, back up and restore."`
}

// Run carries out the command in args and gives the exit code.
func Run(args []string, mount Mount) int {
	forgetEmptyVariables()
	args = spellOutHelp(args)
	parser := newParser(grammarFor(args[0]))
	completeIfAsked(parser)
	command, err := parser.Parse(args)
	if parsing, ok := errors.AsType[*kong.ParseError](err); ok && parsing.Context != nil && parsing.Context.Selected() != nil {
		return fail(remote.ExitUsage, fmt.Errorf("%w\nSee intray %s --help", err, commandName(parsing.Context.Selected())))
	}
	if err != nil {
		return fail(remote.ExitUsage, fmt.Errorf("%w\nSee intray --help", err))
	}
	announceVariables(command)

	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	command.BindTo(ctx, (*context.Context)(nil))
	err = command.Run(mount, logFlags{}.logger(os.Stderr))
	switch exit, hasCode := errors.AsType[*remote.ExitError](err); {
	case err == nil:
		return 0
	case hasCode:
		return fail(exit.Code, err)
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		return fail(remote.ExitInterrupted, errors.New("interrupted"))
	}
	return fail(remote.ExitFailure, err)
}

func fail(code int, err error) int {
	fmt.Fprintln(os.Stderr, "intray:", remote.Printable(err.Error()))
	return code
}

// grammarFor gives only the command of that name, if there is one: modelling them all would slow each start.
func grammarFor(name string) any {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[commands]()) {
		if _, isCommand := field.Tag.Lookup("cmd"); isCommand && name == cmp.Or(field.Tag.Get("name"), strings.ToLower(field.Name)) {
			return reflect.New(reflect.StructOf([]reflect.StructField{field})).Interface()
		}
	}
	return &commands{}
}

func newParser(grammar any) *kong.Kong {
	return kong.Must(grammar,
		kong.Name("intray"),
		kong.Description("A team's inbox for its coding agents."),
		kong.Vars{"addr": defaultAddr, "lease": server.DefaultLease.String(), "rate": strconv.Itoa(auth.DefaultRate)},
		kong.WithBeforeReset(bindVariables),
		kong.ExplicitGroups([]kong.Group{{Key: "server", Title: "Choosing a server:"}}),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, FlagsLast: true}),
		kong.Help(printHelp),
	)
}

// commandName gives the words that select a command, such as "hook set".
func commandName(node *kong.Node) string {
	if node.Parent == nil {
		return ""
	}
	return strings.TrimSpace(commandName(node.Parent) + " " + node.Name)
}

// stopSignals includes a closed terminal's, unless nohup has said to ignore that.
func stopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}
