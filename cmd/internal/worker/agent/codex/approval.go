package codex

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/rpc"
	"github.com/intray/intray/server/api"
)

const deniedPrompt = "That was denied. The context named denial says why."

// prompt is a request for approval.
type prompt struct {
	Kind, Command, Cwd, Reason string
	Network                    *struct{ Host string } `json:"networkApprovalContext"`
}

// approve answers a prompt for one action. Codex is never told to remember a yes.
func (c *conversation) approve(request rpc.Message, decide func(context.Context, prompt) (denial string)) {
	c.settle(request, "decision", func(ctx context.Context) string {
		var asked prompt
		if json.Unmarshal(request.Params, &asked) != nil {
			return "The worker couldn't read that request."
		}
		return decide(ctx, asked)
	})
}

// settle replies to a prompt, with the verdict in the field that its kind uses.
func (c *conversation) settle(request rpc.Message, field string, decide func(context.Context) (denial string)) {
	c.peer.Await(func(ctx context.Context) func() {
		denial := decide(ctx)
		return func() {
			if denial == "" {
				c.peer.Reply(request, agent.Object{field: "accept"})
				return
			}
			// A reply has no room for a reason.
			c.steer(deniedPrompt, denial, func() { c.peer.Reply(request, agent.Object{field: "decline"}) })
		}
	})
}

func (p permissions) decideCommand(ctx context.Context, asked prompt) string {
	if asked.Network != nil {
		return p.job.Decide(ctx, agent.Network(asked.Network.Host))
	}
	// A prompt doesn't say for sure whether the command would stay in the sandbox.
	action := agent.Command(script(asked.Command), false)
	switch {
	case p.job.Plan && asked.Reason != "": // it wants to leave
		return agent.DeniedInPlan
	case asked.Command == "":
		return "The worker couldn't tell what that would run."
	case asked.Kind == "writeStdin":
		action = api.Permission{Tool: "Input to a running command", Action: asked.Command}
	case asked.Cwd != p.job.Checkout.Dir:
		action.Action = "cd " + agent.Quote(asked.Cwd) + " && " + action.Action
	}
	return p.job.Decide(ctx, action)
}

func (p permissions) decideEdit(ctx context.Context, changes patch) string {
	paths := changes.paths()
	switch {
	case p.job.Plan:
		return agent.DeniedInPlan
	case len(paths) == 0:
		return "The worker couldn't tell what that would change."
	case slices.ContainsFunc(paths, p.reach.Hides):
		return agent.DeniedHidden
	case p.job.Permit == agent.PermitSandbox && !p.sandboxed && p.reach.Writes(paths...):
		return ""
	default:
		return p.job.Decide(ctx, api.Permission{Tool: "Edit", Action: changes.String()})
	}
}
