package acp

import (
	"encoding/json"
	"fmt"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/rpc"
	"github.com/intray/intray/server/api"
)

const deniedPrompt = "A person denied an action of yours, and the attached note says why. Act on it."

// conversation follows one run of an agent.
type conversation struct {
	job    agent.Job
	reach  agent.Reach
	record *agent.Conversation
	peer   *rpc.Peer
	can    sdk.AgentCapabilities

	live      bool            // and not replaying an earlier session
	unread    bool            // it has yet to hear of an answer
	notes     string          // of denials, for which a reply has no room
	calls     map[string]call // those under way, by id
	saying    strings.Builder
	lastWords string
	usage     api.Usage
}

// run goes on until a turn ends with nothing left to tell. The protocol has no
// way into a running turn, so news waits for its end.
func (c *conversation) run(opening string) error {
	c.live = true
	c.peer.OnAnswer = func() { c.unread = true }
	err := c.takeTurn(opening, "instructions", c.job.Instructions()+c.job.SkillIndex())
	for err == nil && (c.unread || c.notes != "") {
		prompt, notes := deniedPrompt, c.notes
		if c.unread {
			prompt = agent.AnswerPrompt
		}
		c.unread, c.notes = false, ""
		err = c.takeTurn(prompt, "denial", notes)
	}
	return err
}

// takeTurn sends untrusted text as a resource, which stays text, or else not at all.
func (c *conversation) takeTurn(prompt, name, untrusted string) error {
	blocks := []agent.Object{{"type": "text", "text": prompt}}
	if untrusted != "" && c.can.PromptCapabilities.EmbeddedContext {
		blocks = append(blocks, agent.Object{"type": "resource", "resource": agent.Object{"uri": "intray:" + name, "text": untrusted}})
	}
	var end sdk.PromptResponse
	err := c.peer.Call(sdk.AgentMethodSessionPrompt, agent.Object{"sessionId": c.record.ID, "prompt": blocks}, &end)
	c.flush()
	if end.Usage != nil {
		c.usage.Tokens += end.Usage.InputTokens + end.Usage.OutputTokens
		c.job.Used(c.usage)
	}
	switch {
	case err != nil:
		return err
	case end.StopReason != sdk.StopReasonEndTurn:
		return fmt.Errorf("the ACP agent stopped before it had finished (%s). Make the task smaller, or try again", end.StopReason)
	default:
		c.job.TurnEnded()
		return nil
	}
}

func (c *conversation) hear(message rpc.Message) {
	switch {
	case message.Method == sdk.ClientMethodSessionUpdate && c.live:
		c.hearUpdate(message.Params)
	case message.Method == sdk.ClientMethodSessionRequestPermission:
		c.approve(message)
	default:
		c.peer.Unknown(message)
	}
}

func (c *conversation) hearUpdate(params json.RawMessage) {
	var raw struct{ Update json.RawMessage }
	var update struct {
		SessionUpdate string
		Content       struct{ Text string }
		Cost          sdk.Cost
	}
	_ = json.Unmarshal(params, &raw)
	_ = json.Unmarshal(raw.Update, &update) // a tool call's content is a list
	switch update.SessionUpdate {
	case "agent_message_chunk":
		if c.saying.Len() <= api.MaxText {
			c.saying.WriteString(update.Content.Text)
		}
	case "tool_call", "tool_call_update":
		c.flush()
		c.track(raw.Update)
	case "usage_update":
		if update.Cost.Currency == "USD" {
			c.usage.Cost = c.record.Charge(update.Cost.Amount)
			c.job.Used(c.usage)
		}
	}
}

// flush ends a message, which comes in pieces.
func (c *conversation) flush() {
	if words := strings.TrimSpace(c.saying.String()); words != "" {
		c.lastWords = words
		c.job.Log(words)
	}
	c.saying.Reset()
}
