package modeltest

import (
	"net/http"
	"strings"
	"time"
)

// Reply is the model's answer to one request. The steps of this package make them.
type Reply struct {
	text      string
	namespace string
	tool      string
	input     any
	status    int
	kind      string    // of error
	used      float64   // the share of a subscription's quota
	resets    time.Time // zero if there is no word of the quota
	second    bool      // the account has a second quota
}

// Say ends the turn with text.
func Say(text string) Step {
	return func(Request) Reply { return Reply{text: text} }
}

// Call calls a tool by one CLI's own name for it, such as "Read". Its input may be nil.
func Call(tool string, input map[string]any) Step {
	if input == nil {
		input = object{}
	}
	return func(Request) Reply { return Reply{tool: tool, input: input} }
}

// Tool calls one of Intray's tools, in any CLI.
func Tool(name string, input map[string]any) Step {
	return func(r Request) Reply { return r.dialect.tool(Call(name, input)(r)) }
}

// ServerTool calls a tool of another MCP server, in any CLI.
func ServerTool(server, name string) Step {
	return func(r Request) Reply {
		reply := Tool(name, nil)(r)
		reply.namespace, reply.tool = strings.Replace(reply.namespace, "intray", server, 1), strings.Replace(reply.tool, "intray", server, 1)
		return reply
	}
}

// Shell runs a command, in any CLI.
func Shell(command string) Step {
	return func(r Request) Reply { return r.dialect.shell(command, false) }
}

// Escalate runs a command outside the sandbox, if that is allowed.
func Escalate(command string) Step {
	return func(r Request) Reply { return r.dialect.shell(command, true) }
}

// Write makes a file of one line with the CLI's own editing tool.
func Write(path, line string) Step {
	return func(r Request) Reply { return r.dialect.edit(path, line) }
}

// Refuse answers with an API error, such as 401 "authentication_error".
func Refuse(status int, kind, message string) Step {
	return func(Request) Reply { return Reply{status: status, kind: kind, text: message} }
}

// Limit answers that a subscription is used up.
func Limit(resets time.Time) Step {
	return Quota(1, resets, Refuse(http.StatusTooManyRequests, "usage_limit_reached", "The usage limit has been reached"))
}

// Quota adds to a step how much of a subscription is used.
func Quota(used float64, resets time.Time, step Step) Step {
	return func(request Request) Reply {
		reply := step(request)
		reply.used, reply.resets = used, resets
		return reply
	}
}

// Pause holds a step back: it closes reached, then waits for release to close.
func Pause(reached chan<- struct{}, release <-chan struct{}, step Step) Step {
	return func(request Request) Reply {
		close(reached)
		select {
		case <-release:
		case <-request.Done:
		}
		return step(request)
	}
}
