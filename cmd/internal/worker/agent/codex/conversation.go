package codex

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/rpc"
	"github.com/intray/intray/server/api"
)

// conversation follows Codex through one session.
type conversation struct {
	job    agent.Job
	rules  permissions
	record *agent.Conversation
	peer   *rpc.Peer

	turn      string // the id of the latest
	ended     *turn  // set when that is over
	unread    bool   // it has yet to hear of an answer
	lastWords string
	edits     map[string]patch // those under way, since a prompt names one only by id

	totals map[string]int64 // tokens, by thread: subagents have their own
	usage  api.Usage

	quota       agent.Quota
	quotaHidden bool
	quotaAsked  time.Time
}

type turn struct {
	ID, Status string
	Error      turnError
}

// notice has the parameters of every notification in use here.
type notice struct {
	ThreadID, TurnID, ItemID string
	Turn                     turn
	Item                     item
	TokenUsage               struct{ Total, Last tokens }
	RateLimits               rateLimits
	Error                    turnError
	WillRetry                bool
}

// run goes on until a turn ends with no answer left unread.
func (c *conversation) run(prompt, denial string) error {
	c.peer.OnAnswer = func() {
		if !c.unread { // which leads to get_brief as well
			c.unread = true
			c.steer(agent.AnswerPrompt, "", nil)
		}
	}
	err := c.takeTurn(prompt, denial)
	for err == nil && c.unread {
		err = c.takeTurn(agent.AnswerPrompt, "")
	}
	return err
}

func (c *conversation) takeTurn(prompt, denial string) error {
	c.ended = nil
	err := c.peer.Call("turn/start", c.input(prompt, denial), nil)
	for err == nil && c.ended == nil {
		if _, err = c.peer.Step(); err == nil {
			err = c.askQuota()
		}
	}
	switch {
	case err != nil:
		return err
	case c.ended.Status != "completed":
		failure := c.ended.Error.failure(c.quota)
		failure.Words = cmp.Or(failure.Words, "the turn was "+c.ended.Status)
		return CLI().Explain(c.job, failure)
	default:
		c.job.TurnEnded()
		return nil
	}
}

// steer adds a prompt to the turn. Codex refuses it if the turn has just ended.
func (c *conversation) steer(prompt, denial string, then func()) {
	params := c.input(prompt, denial)
	params["expectedTurnId"] = c.turn
	c.peer.Post("turn/steer", params, then)
}

// input carries a denial's words, if any, as untrusted context, where they stay text.
func (c *conversation) input(prompt, denial string) agent.Object {
	params := agent.Object{"threadId": c.record.ID, "input": []agent.Object{{"type": "text", "text": prompt}}}
	if denial != "" {
		params["additionalContext"] = agent.Object{"denial": agent.Object{"kind": "untrusted", "name": "denial", "value": denial}}
	}
	return params
}

func (c *conversation) hear(message rpc.Message) {
	var n notice
	_ = json.Unmarshal(message.Params, &n) // other messages have fields of the same names
	own := n.ThreadID == c.record.ID       // and not a subagent's
	switch message.Method {
	case "turn/started":
		if own {
			c.turn = n.Turn.ID
		}
	case "turn/completed":
		if own {
			c.ended = &n.Turn
		}
	case "item/started":
		n.Item.logStart(c.job)
		if n.Item.Changes != nil {
			c.edits[n.Item.ID] = n.Item.Changes
		}
	case "item/completed":
		c.hearItem(n.Item, own)
	case "thread/tokenUsage/updated":
		c.count(n)
	case "account/rateLimits/updated":
		c.hearQuota(n.RateLimits)
	case "error":
		if n.WillRetry {
			c.job.Log(fmt.Sprintf("The model didn't answer (%s); Codex is trying again.", n.Error.Message))
		}
	case "item/commandExecution/requestApproval":
		c.approve(message, c.rules.decideCommand)
	case "item/fileChange/requestApproval":
		changes := c.edits[n.ItemID]
		c.approve(message, func(ctx context.Context, _ prompt) string { return c.rules.decideEdit(ctx, changes) })
	case "mcpServer/elicitation/request":
		c.approveTool(message)
	case "item/tool/requestUserInput":
		c.fileQuestions(message)
	default:
		c.peer.Unknown(message)
	}
}

func (c *conversation) hearItem(done item, own bool) {
	done.logEnd(c.job)
	delete(c.edits, done.ID)
	if c.rules.sandboxed {
		c.rules.network.note(done.AggregatedOutput)
	}
	switch {
	case len(done.Questions) > 0:
		c.fileMessage(done)
	case own && done.Type == "agentMessage":
		c.lastWords = done.Text
	case own && done.Type == "userMessage" && bytes.Contains(done.Content, []byte(agent.AnswerPrompt)):
		c.unread = false
	}
}
