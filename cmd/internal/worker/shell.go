package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"

	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/cmd/internal/worker/spool"
	"github.com/intray/intray/server/api"
)

// maxQuoted leaves room in a failure's output for the worker's own words.
const maxQuoted = api.MaxOutput - 4<<10

// lendPort finds one that is free, and that no other session or preview has.
func (m *machine) lendPort(ctx context.Context) (port int, giveBack func(), err error) {
	for {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			return 0, nil, fmt.Errorf("find a free port: %w", err)
		}
		_, number, _ := net.SplitHostPort(listener.Addr().String())
		port, _ = strconv.Atoi(number)
		_ = listener.Close() // nothing was accepted
		if _, lent := m.ports.LoadOrStore(port, true); !lent {
			return port, func() { m.ports.Delete(port) }, nil
		}
	}
}

func (m *machine) commandEnv(port int) []string {
	return append(AgentEnv(m.Env, m.PassEnv), fmt.Sprint("PORT=", port))
}

// shell runs a project's commands in a checkout, outside any sandbox.
type shell struct {
	*worker

	project *api.Project
	store   *checkout.Store
	dir     checkout.Checkout
	tree    *process.Tree
	port    int
	log     func(string)
}

// commandError is the failure of a project's command.
type commandError struct {
	cause  error
	output string
}

func (e *commandError) Error() string { return e.cause.Error() }

// report gives an error with the end of its command's output, if it has one.
func report(err error) string {
	if failed, ok := errors.AsType[*commandError](err); ok && failed.output != "" {
		return sentence(err) + " Its output ends with:\n\n" + failed.output
	}
	return sentence(err)
}

// copyFiles gives the checkout those that the project lists.
func (sh shell) copyFiles(ctx context.Context) error {
	return sh.store.Furnish(ctx, sh.dir, sh.worker.dir.files(sh.server.Workspace, sh.project.Slug), sh.project.Copy)
}

// timed is run with the time-out.
func (sh shell) timed(ctx context.Context, name, command string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, sh.CommandTimeout, fmt.Errorf("it ran for over %s, the worker's --command-timeout", spoken(sh.CommandTimeout)))
	defer cancel()
	return sh.run(ctx, name, command)
}

// run returns once the command, which may be empty, and all that it started have ended.
func (sh shell) run(ctx context.Context, name, command string) error {
	if command == "" {
		return nil
	}
	sh.log(fmt.Sprintf("%s%s: %s", api.LogTool, name, command))
	output := &process.Tail{Limit: maxQuoted}
	lines := func() io.WriteCloser {
		return process.NewLines(api.MaxLogLine, func(line []byte) {
			sh.log(api.LogOutput + string(line))
			fmt.Fprintln(output, spool.Plain(string(line)))
		})
	}
	err := sh.tree.Run(ctx, process.Program{
		Path: "/bin/sh", Args: []string{"-c", "--", command}, Dir: sh.dir.Dir, Env: sh.commandEnv(sh.port),
		Feed: func(context.Context, io.WriteCloser) {}, Stdout: lines(), Stderr: lines(),
	})
	if err != nil {
		return &commandError{fmt.Errorf("the %s command `%.300s` failed (%w)", name, command, err), api.Clean(output.String())}
	}
	return nil
}
