package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/rpc"
	"github.com/intray/intray/server/api"
)

// approve answers a prompt for one action. The agent is never told to remember a yes.
func (c *conversation) approve(request rpc.Message) {
	var asked struct {
		ToolCall json.RawMessage
		Options  []sdk.PermissionOption
	}
	_ = json.Unmarshal(request.Params, &asked) // then there is no option to pick
	action := c.track(asked.ToolCall)
	c.peer.Await(func(ctx context.Context) func() {
		denial, wanted := c.decide(ctx, action), sdk.PermissionOptionKindAllowOnce
		if denial != "" {
			wanted = sdk.PermissionOptionKindRejectOnce
		}
		outcome := sdk.NewRequestPermissionOutcomeCancelled()
		if i := slices.IndexFunc(asked.Options, func(o sdk.PermissionOption) bool { return o.Kind == wanted }); i >= 0 {
			outcome = sdk.NewRequestPermissionOutcomeSelected(asked.Options[i].OptionId)
		}
		return func() {
			if strings.HasPrefix(denial, agent.DeniedWithNote) && c.can.PromptCapabilities.EmbeddedContext {
				c.notes += action.Title + "\n" + denial + "\n\n"
			}
			c.peer.Reply(request, sdk.RequestPermissionResponse{Outcome: outcome})
		}
	})
}

// decide knows of no sandbox, so only reads and edits in the agent's own
// directories go unasked. It never marks an action as a command that a standing
// permission could cover, since a title needn't be the command line.
func (c *conversation) decide(ctx context.Context, action call) (denial string) {
	paths := action.paths()
	switch {
	case action.ours(c.job.ToolServers()), c.job.Permit == agent.PermitAll:
		return ""
	case slices.ContainsFunc(paths, c.reach.Hides):
		return agent.DeniedHidden
	case action.Kind == "read" && c.reach.Reads(paths...):
		return ""
	case action.Kind == "edit" && c.job.Permit == agent.PermitSandbox && c.reach.Writes(paths...):
		return ""
	default:
		tool := map[string]string{"execute": "Command with no sandbox", "edit": "Edit", "delete": "Delete", "move": "Move", "read": "Read", "fetch": "Fetch"}
		return c.job.Decide(ctx, api.Permission{Tool: cmp.Or(tool[action.Kind], "Tool"), Action: action.String()})
	}
}
