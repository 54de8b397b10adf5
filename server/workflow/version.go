package workflow

import (
	"context"

	"github.com/intray/intray/db/workflowdb"
	"github.com/intray/intray/server/agent"
	"github.com/intray/intray/server/agreed"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
)

func subject(name string) agreed.Subject { return agreed.Subject{Kind: "workflow", Name: name} }

// loadFor gives a workflow as a sponsor last agreed to it. With no sponsor, that is as it is.
func loadFor(ctx context.Context, b *ledger.Batch, name, sponsor string) (*api.Workflow, error) {
	latest, err := load(ctx, b, name)
	if err != nil {
		return nil, err
	}
	kept, err := subject(latest.Name).Kept(ctx, b.DB, b.WorkspaceID, sponsor)
	if kept == "" {
		return latest, err
	}
	w, err := decode(workflowdb.WorkflowGetRow{Name: name, Source: kept})
	return &w, err
}

// Chosen records a person's yes to an agent, or to a workflow and its agents, as
// they are now. Either name may be empty. The workflow must have been required.
func Chosen(b *ledger.Batch, personID, agentName, name string) {
	agent.Subject(agentName).Chosen(b, personID)
	subject(name).Chosen(b, personID)
	w, _ := ledger.Memo(b, "workflow "+name, func() (*api.Workflow, error) { return nil, missing(name) })
	if w != nil {
		for _, step := range w.Steps {
			agent.Subject(step.Agent).Chosen(b, personID)
		}
	}
}
