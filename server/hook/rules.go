package hook

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/agent"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/hook/source"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/project"
	"github.com/intray/intray/server/workflow"
)

const maxEvents = 50

// check tidies a hook's name and rules, and refuses those that can't be used.
func check(h *api.Hook) error {
	switch h.Name = auth.Tidy(h.Name); {
	case h.Name == "" || utf8.RuneCountInString(h.Name) > auth.MaxName:
		return api.Invalid("A hook needs a name of at most %d characters.", auth.MaxName)
	case h.Workflow != "" && h.Agent != "":
		return api.Invalid("A hook is for an agent or for a workflow. Leave one of them out.")
	case h.Workflow != "" && !h.Start:
		return api.Invalid("A workflow starts without a yes, so its hook needs start, which an admin sets. Set that, or leave the workflow out.")
	}
	return cmp.Or(
		checkEvents(&h.Events),
		source.CheckTemplate("title", &h.Title), source.CheckTemplate("body", &h.Body), source.CheckTemplate("key", &h.Key),
	)
}

func checkEvents(events *[]string) error {
	if len(*events) > maxEvents {
		return api.Invalid("There are %d events, and the limit is %d. A name such as issues covers all that start with it.", len(*events), maxEvents)
	}
	var tidy []string
	for _, event := range *events {
		event = strings.TrimSuffix(strings.ToLower(auth.Tidy(event)), ".*")
		if utf8.RuneCountInString(event) > auth.MaxName || strings.Contains(event, "*") {
			return api.Invalid("%.40q can't name an event. Write it like issues.opened, or like issues for all that start so.", event)
		}
		if event != "" {
			tidy = append(tidy, event)
		}
	}
	*events = tidy
	return nil
}

// require refuses a name that the workspace doesn't have. Each may be empty.
func require(ctx context.Context, b *ledger.Batch, projectSlug, agentName, workflowName string) error {
	if err := cmp.Or(agent.Load(ctx, b, agentName), project.Require(ctx, b, projectSlug)); err != nil {
		return err
	}
	if b.Agents[agentName].Name != agentName {
		return api.Invalid("This workspace has no agent named %.64q. Add it first, or leave agent out.", agentName)
	}
	if workflowName == "" {
		return nil
	}
	return workflow.Require(ctx, b, workflowName)
}
