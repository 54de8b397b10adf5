// Package rpc speaks JSON-RPC to an agent, on the goroutine of its agent.Link.
// Messages are handled in order and as they are read, so a burst of them slows
// the agent down rather than filling a queue.
package rpc

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

const methodNotFound = -32601

// Message is a request, a notification or a reply.
type Message struct {
	ID     json.RawMessage `json:"id"` // nil in a notification
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *Error          `json:"error"`
}

// Error is the agent's refusal of a call.
type Error struct {
	Code    int             `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

func (e *Error) Error() string {
	if len(e.Data) == 0 {
		return e.Message
	}
	return fmt.Sprintf("%s %s", e.Message, e.Data)
}

// Peer is the agent at the other end.
type Peer struct {
	*agent.Link

	// Handle takes the agent's notifications and requests. Each request needs a
	// Reply or an Unknown, now or later.
	Handle func(Message)

	calls int
}

// Call makes a request, and handles what else arrives until the reply. The
// result may be nil. If the agent refuses, the error is an *Error.
func (p *Peer) Call(method string, params, result any) error {
	p.Post(method, params)
	id := strconv.Itoa(p.calls)
	for {
		message, err := p.Step()
		switch {
		case err != nil:
			return err
		case message.Method != "" || string(message.ID) != id:
		case message.Error != nil:
			return message.Error
		case result == nil:
			return nil
		default:
			if err := json.Unmarshal(message.Result, result); err != nil {
				return fmt.Errorf("the agent's reply to %s can't be read (%w). Check that the worker has a current version", method, err)
			}
			return nil
		}
	}
}

// Step waits for one message, and handles it unless it is a reply.
func (p *Peer) Step() (Message, error) {
	var message Message
	err := p.Next(&message)
	if err == nil && message.Method != "" {
		p.Handle(message)
	}
	return message, err
}

// Post makes a request whose reply doesn't matter.
func (p *Peer) Post(method string, params any) {
	p.calls++
	p.send(agent.Object{"id": p.calls, "method": method, "params": params})
}

// Notify sends a notification with no parameters.
func (p *Peer) Notify(method string) { p.send(agent.Object{"method": method}) }

// Reply answers a request.
func (p *Peer) Reply(to Message, result any) { p.send(agent.Object{"id": to.ID, "result": result}) }

// Unknown refuses a request, and ignores a notification.
func (p *Peer) Unknown(message Message) {
	if message.ID != nil {
		p.send(agent.Object{"id": message.ID, "error": Error{Code: methodNotFound, Message: "Intray doesn't support this request."}})
	}
}

func (p *Peer) send(message agent.Object) {
	message["jsonrpc"] = "2.0"
	p.Send(message)
}
