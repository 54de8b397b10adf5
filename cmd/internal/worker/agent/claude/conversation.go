package claude

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

//nolint:staticcheck // these begin with a product's name
var (
	errNotResumed = errors.New("Claude Code couldn't load the conversation")
	errUnconfined = errors.New("Claude Code didn't take the worker's settings, so it can't be held to the permit. " +
		"Check that the worker has a current version, and that no managed settings choose its permission mode")
)

// conversation follows one run of Claude Code.
type conversation struct {
	job   agent.Job
	rules permissions
	link  *agent.Link
	meter *meter

	began     bool // it has announced a turn
	unread    bool // it has yet to take up a prompt
	finished  bool
	failure   agent.Failure // what is known so far, should the turn fail
	lastWords string
}

// run goes on until a turn ends with no prompt left unread.
func (c *conversation) run(opening string) (string, error) {
	c.link.Send(connectTools(c.job))
	c.unread = true
	c.link.OnAnswer = func() {
		if !c.unread { // which leads to get_brief as well
			c.prompt(agent.AnswerPrompt)
		}
	}
	for !c.finished {
		var e event
		if err := c.link.Next(&e); err != nil {
			return c.lastWords, err
		}
		if e.Response.RequestID == toolsRequest {
			for name, cause := range e.Response.Response.Errors {
				if name == agent.ToolServer {
					return "", agent.NoTools(title)
				}
				c.job.Log(fmt.Sprintf("Claude Code didn't take the connector %s: %v", name, cause))
			}
			c.prompt(opening)
		} else if err := c.hear(e); err != nil {
			return c.lastWords, err
		}
	}
	return c.lastWords, nil
}

func (c *conversation) prompt(text string) {
	c.unread = true
	c.link.Send(agent.Object{"type": "user", "message": agent.Object{"role": "user", "content": text}})
}

func (c *conversation) hear(e event) error {
	switch e.Type {
	case "system":
		return c.hearSystem(e)
	case "assistant", "user":
		c.hearMessage(e)
	case "stream_event":
		c.meter.count(e.Parent, e.Partial.Message.ID, cmp.Or(e.Partial.Usage, e.Partial.Message.Usage))
	case "rate_limit_event":
		c.hearRateLimit(e.RateLimit)
	case "control_request":
		c.hearRequest(e)
	case "result":
		return c.hearResult(e)
	}
	return nil
}

func (c *conversation) hearSystem(e event) error {
	switch e.Subtype {
	case "init":
		c.began = true
		if !c.rules.confirmedBy(e.PermissionMode) {
			return c.link.Abort(errUnconfined)
		}
		for _, server := range e.MCPServers {
			if server.Name == agent.ToolServer && server.Status == "connected" {
				return nil
			}
		}
		return c.link.Abort(agent.NoTools(title))
	case "api_retry":
		c.job.Log(fmt.Sprintf("The model didn't answer (%s); Claude Code is trying again.", e.Error))
	}
	return nil
}

func (c *conversation) hearMessage(e event) {
	if e.IsReplay {
		c.unread = false
		return
	}
	for _, part := range e.Message.Content {
		part.log(c.job)
	}
	c.meter.count(e.Parent, e.Message.ID, e.Message.Usage)
	ofAccount := []string{"authentication_failed", "billing_error", "oauth_org_not_allowed", "account_on_hold", "verification_required"}
	if e.Parent == "" && slices.Contains(ofAccount, e.Error) {
		c.failure.Reason = agent.SignedOut
	}
}

func (c *conversation) hearRateLimit(limit rateLimit) {
	if quota, known := limit.fullest(); known {
		c.job.Quota(quota)
	}
	c.failure = agent.Failure{}
	if limit.reached() {
		c.failure = agent.Failure{Reason: agent.UsageLimit, Resets: agent.Instant(limit.Resets)}
	}
}

func (c *conversation) hearRequest(e event) {
	c.link.Await(func(ctx context.Context) func() {
		response := agent.Object{"subtype": "error", "request_id": e.RequestID, "error": "Intray doesn't support this request."}
		if e.Request.Subtype == "can_use_tool" {
			decision := agent.Object{"behavior": "allow", "updatedInput": e.Request.Input}
			if denial := c.rules.decide(ctx, e.Request); denial != "" {
				decision = agent.Object{"behavior": "deny", "message": denial}
			}
			response = agent.Object{"subtype": "success", "request_id": e.RequestID, "response": decision}
		}
		return func() { c.link.Send(agent.Object{"type": "control_response", "response": response}) }
	})
}

func (c *conversation) hearResult(e event) error {
	c.meter.charge(e.Cost)
	said := cmp.Or(e.Result, strings.Join(e.Errors, " "), e.Subtype)
	switch {
	case !e.IsError:
		c.job.TurnEnded()
		c.finished, c.lastWords = !c.unread, e.Result
		return nil
	case !c.began && strings.Contains(said, "No conversation found"):
		return errNotResumed
	default:
		c.failure.Words, c.failure.Status = said, e.Status
		err := CLI().Explain(c.job, c.failure)
		if c.unread { // it would start another turn
			return c.link.Abort(err)
		}
		return err
	}
}
