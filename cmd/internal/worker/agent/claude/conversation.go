package claude

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

const (
	// maxQuote bounds the words of Claude Code's that a failure quotes.
	maxQuote = 1000
	// exitWait is how long Claude Code has to exit after its last turn. It would
	// wait for ever for a command in the background.
	exitWait = 5 * time.Second
)

//nolint:staticcheck // these begin with a product's name
var (
	errLogin = errors.New("Claude Code is not signed in on the worker, or its login was refused. " +
		"Run `claude auth login` as the worker's user, or set a key and start the worker with `--pass-env ANTHROPIC_API_KEY`")
	errNoTools    = errors.New("Claude Code couldn't connect to Intray's tools. Check that the worker's --url can be reached from it, without a proxy in the way")
	errNotResumed = errors.New("Claude Code couldn't load the conversation")
	errLingered   = errors.New("Claude Code didn't exit")
	errProtocol   = errors.New("Claude Code stopped following its protocol. Check that the worker has a current version")
)

// conversation follows one run of Claude Code.
type conversation struct {
	job   agent.Job
	rules permissions
	input input
	abort context.CancelCauseFunc

	began     bool // it has announced a turn
	finished  bool // its latest turn has ended well
	failure   error
	lastWords string
	complaint string // the last line on stderr, which has a goroutine of its own
}

func newConversation(job agent.Job, rules permissions, abort context.CancelCauseFunc) *conversation {
	return &conversation{job: job, rules: rules, abort: abort, input: input{job.Answered, make(chan signal, inputBacklog)}}
}

// feed writes Claude Code's input, closes it, and ends a process that stays on.
func (c *conversation) feed(ctx context.Context, stdin io.WriteCloser) {
	c.input.write(ctx, stdin)
	_ = stdin.Close()
	select {
	case <-ctx.Done():
	case <-time.After(exitWait):
		c.abort(errLingered)
	}
}

func (c *conversation) hear(line []byte) {
	var e event
	if _, garbled := errors.AsType[*json.SyntaxError](json.Unmarshal(line, &e)); garbled {
		c.hearGarbled(line)
		return
	}
	switch e.Type {
	case "system":
		c.hearSystem(e)
	case "assistant", "user":
		c.hearMessage(e)
	case "control_request":
		c.tell(signal{reply: controlReply(e, c.rules)})
	case "result":
		c.hearResult(e)
	}
}

func (c *conversation) hearGarbled(line []byte) {
	switch {
	case len(line) < maxEvent:
		c.job.Log(string(line))
	case bytes.HasPrefix(line, []byte(`{"type":"user"`)):
		c.job.Log(api.LogOutput + "[too large to show]")
	default: // it may be waiting for a reply
		c.fail(errProtocol)
	}
}

func (c *conversation) hearSystem(e event) {
	switch e.Subtype {
	case "init":
		c.began, c.finished = true, false
		for _, server := range e.MCPServers {
			if server.Name == serverName && server.Status == "connected" {
				return
			}
		}
		c.fail(errNoTools)
	case "api_retry":
		if e.ErrorStatus == http.StatusUnauthorized {
			c.fail(errLogin) // it would go on trying for minutes
			return
		}
		c.job.Log(fmt.Sprintf("The model didn't answer (%s); Claude Code is trying again.", e.Error))
	}
}

func (c *conversation) hearMessage(e event) {
	if e.IsReplay {
		c.tell(signal{promptRead: true})
		return
	}
	for _, part := range e.Message.Content {
		if text := part.logText(); text != "" {
			c.job.Log(text)
		}
	}
	if e.Error == "authentication_failed" {
		c.fail(errLogin)
	}
}

func (c *conversation) hearResult(e event) {
	said := api.Clip(cmp.Or(e.Result, strings.Join(e.Errors, " "), e.Subtype), maxQuote)
	switch {
	case !e.IsError:
		c.finished, c.lastWords = true, e.Result
		c.tell(signal{turnOver: true})
	case !c.began && strings.Contains(said, "No conversation found"):
		c.fail(errNotResumed)
	default:
		c.fail(fmt.Errorf("Claude Code gave up: %s", said)) //nolint:staticcheck // a product's name
	}
}

func (c *conversation) hearComplaint(line []byte) {
	if len(bytes.TrimSpace(line)) > 0 {
		c.complaint = string(line)
		c.job.Log(c.complaint)
	}
}

func (c *conversation) tell(s signal) {
	if !c.input.send(s) {
		c.fail(errProtocol)
	}
}

// fail ends the run. The first reason stands.
func (c *conversation) fail(reason error) {
	c.failure = cmp.Or(c.failure, reason)
	c.abort(reason)
}

// outcome judges the run once the process has gone with exit.
func (c *conversation) outcome(exit error) (string, error) {
	switch {
	case c.failure != nil:
		return c.lastWords, c.failure
	case c.finished && (exit == nil || errors.Is(exit, errLingered)):
		return c.lastWords, nil
	default:
		return c.lastWords, fmt.Errorf("Claude Code ended before it had finished (%w). %s", //nolint:staticcheck // a product's name
			cmp.Or(exit, errors.New("exit status 0")), cmp.Or(api.Clip(c.complaint, maxQuote), "Check that `claude` runs on the worker"))
	}
}
