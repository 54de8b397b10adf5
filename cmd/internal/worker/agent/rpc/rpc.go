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

	handle  func(Message)
	calls   int
	awaited map[string]func() // by the id of a call with no reply yet
}

// NewPeer gives the agent's notifications and requests to handle. Each request
// needs a Reply or an Unknown, then or later.
func NewPeer(link *agent.Link, handle func(Message)) *Peer {
	return &Peer{Link: link, handle: handle, awaited: map[string]func(){}}
}

// Call makes a request, and handles what else arrives until the reply. The
// result may be nil. If the agent refuses, the error is an *Error.
func (p *Peer) Call(method string, params, result any) error {
	p.Post(method, params, nil)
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

// Step waits for one message, and acts on it.
func (p *Peer) Step() (Message, error) {
	var message Message
	err := p.Next(&message)
	if err != nil {
		return message, err
	}
	if message.Method != "" {
		p.handle(message)
	} else if then := p.awaited[string(message.ID)]; then != nil {
		delete(p.awaited, string(message.ID))
		then()
	}
	return message, nil
}

// Post makes a request without waiting. Any reply runs then, unless that is nil.
func (p *Peer) Post(method string, params any, then func()) {
	p.calls++
	if then != nil {
		p.awaited[strconv.Itoa(p.calls)] = then
	}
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
