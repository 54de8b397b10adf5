package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

// dial gives the way to a connector, whose secrets have been filled in. A command
// runs until ctx ends, and calls end if it exits before.
func (g *Gateway) dial(ctx context.Context, end context.CancelCauseFunc, connector api.Connector) (mcp.Transport, error) {
	if len(connector.Command) == 0 {
		return remote(ctx, connector)
	}
	path := connector.Command[0]
	if !filepath.IsAbs(path) {
		if path = agent.Find(path, g.Env); path == "" {
			return nil, fmt.Errorf("%s is not on the worker's PATH", connector.Command[0])
		}
	}
	env := slices.Clone(g.Env)
	for name, value := range connector.Env {
		env = append(env, name+"="+value)
	}

	replies, output := io.Pipe()
	context.AfterFunc(ctx, func() { _ = replies.Close() }) // which frees whoever waits on either end
	started := make(chan io.Writer, 1)
	g.running.Go(func() {
		var complaint string
		err := process.NewTree(g.Processes).Run(ctx, process.Program{
			Path: path, Args: connector.Command[1:], Dir: g.Dir, Env: env,
			Feed:   func(ctx context.Context, stdin io.WriteCloser) { started <- stdin; <-ctx.Done() },
			Stdout: unclosed{output},
			Stderr: process.NewLines(api.MaxLogLine, func(line []byte) {
				complaint = cmp.Or(strings.TrimSpace(string(line)), complaint)
				g.Log(api.LogOutput + connector.Name + ": " + string(line))
			}),
		})
		end(fmt.Errorf("its command ended (%w). %s", cmp.Or(err, errors.New("exit status 0")), complaint))
	})
	select {
	case stdin := <-started:
		return &mcp.IOTransport{Reader: replies, Writer: unclosed{patient{ctx, stdin}}}, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// patient holds back a failure to write to a command until it is known how that ended.
type patient struct {
	ctx context.Context
	to  io.Writer
}

func (p patient) Write(data []byte) (int, error) {
	written, err := p.to.Write(data)
	if err != nil {
		<-p.ctx.Done()
	}
	return written, err
}

// unclosed does the same for the end of a stream.
type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
