// Package command makes any program a runtime.
package command

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

// maxQuote bounds the line of the log that a failure quotes.
const maxQuote = 500

// Runtime runs a program in the task's directory with the brief on stdin.
// Stdout is its result, stderr is its log, and a non-zero exit is a failure.
type Runtime struct {
	Name string
	Path string
	Args []string
}

// Can implements agent.Runtime. Nothing is known of a command but its name.
func (r Runtime) Can() api.Runtime { return api.Runtime{Name: r.Name} }

// Run implements agent.Runtime.
func (r Runtime) Run(ctx context.Context, job agent.Job) (string, error) {
	// Each limit leaves one byte over, by which clipping can tell that there was more.
	stdout := &process.Head{Limit: api.MaxText + 1}
	var lastLine string
	stderr := process.NewLines(api.MaxLogLine+1, func(raw []byte) {
		line := string(raw)
		job.Log(line)
		if strings.TrimSpace(line) != "" {
			lastLine = line
		}
	})
	err := job.Tree.Run(ctx, process.Program{
		Path: r.Path, Args: r.Args, Dir: job.Checkout.Dir,
		Env: slices.Concat(job.Environment(), []string{
			"INTRAY_URL=" + job.Server.URL,
			"INTRAY_TOKEN=" + job.Server.Token,
			"INTRAY_WORKSPACE=" + job.Server.Workspace,
			"INTRAY_ITEM=" + job.Item,
			"INTRAY_CONNECTORS=" + connectors(job),
		}),
		Feed:   func(_ context.Context, stdin io.WriteCloser) { _, _ = io.WriteString(stdin, job.Brief) }, // it need not read
		Stdout: lively{stdout, job.Alive}, Stderr: lively{stderr, job.Alive},
	})
	output := strings.TrimSpace(api.Clip(stdout.String(), api.MaxText))
	switch {
	case err == nil:
		return output, nil
	case lastLine == "":
		return output, fmt.Errorf("the command %s failed (%w) and logged nothing. Check the program on the worker", r.Name, err)
	default:
		return output, fmt.Errorf("the command %s failed (%w). Its log ends with: %s", r.Name, err, api.Clip(lastLine, maxQuote))
	}
}

// connectors gives the URL of each by its name, in JSON.
func connectors(job agent.Job) string {
	urls := map[string]string{}
	for _, connector := range job.ToolServers()[1:] {
		urls[connector.Name] = connector.URL
	}
	data, _ := json.Marshal(urls) // strings always have a JSON form
	return string(data)
}

// lively takes any output, even part of a line, as a sign of life.
type lively struct {
	io.WriteCloser

	alive func()
}

func (l lively) Write(data []byte) (int, error) {
	l.alive()
	return l.WriteCloser.Write(data)
}
