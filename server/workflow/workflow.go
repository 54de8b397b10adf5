// Package workflow keeps graphs of agent steps and human gates, written in
// YAML. It only starts a run: the steps are ordinary items, which package item moves on.
package workflow

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/workflowdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/agent"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/queue"
)

// Service is the workflow feature.
type Service struct {
	Pool   *pgxpool.Pool
	Ledger *ledger.Ledger
	Agents *agent.Service
	Queue  *queue.Service
}

// List gives the workflows by name.
func (s *Service) List(ctx context.Context, who auth.Principal) (api.Workflows, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Workflows{}, err
	}
	rows, err := workflowdb.New(s.Pool).WorkflowList(ctx, who.WorkspaceID)
	if err != nil {
		return api.Workflows{}, fmt.Errorf("list the workflows: %w", err)
	}
	all := make([]api.Workflow, len(rows))
	for i, row := range rows {
		if all[i], err = decode(workflowdb.WorkflowGetRow(row)); err != nil {
			return api.Workflows{}, err
		}
	}
	return api.Workflows{Workflows: all}, nil
}

// Get gives one workflow.
func (s *Service) Get(ctx context.Context, who auth.Principal, name string) (api.Workflow, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Workflow{}, err
	}
	w, err := find(ctx, s.Pool, who.WorkspaceID, name)
	if err == nil && w.Name == "" {
		return w, api.NotFound("workflow", name)
	}
	return w, err
}

// Require refuses a name that no workflow has. It passes an empty one.
func Require(ctx context.Context, b *ledger.Batch, name string) error {
	w, err := load(ctx, b, name)
	if err == nil && w.Name != name {
		return missing(name)
	}
	return err
}

func missing(name string) error {
	return api.Invalid("This workspace has no workflow named %.64q. Add it first.", name)
}

// load gives the batch's one copy of a workflow, so that each command sees what those before it did.
func load(ctx context.Context, b *ledger.Batch, name string) (*api.Workflow, error) {
	return ledger.Memo(b, "workflow "+name, func() (*api.Workflow, error) {
		w, err := find(ctx, b.DB, b.WorkspaceID, name)
		return &w, err
	})
}

// find gives the zero Workflow if the workspace has none of that name.
func find(ctx context.Context, conn workflowdb.DBTX, workspaceID, name string) (api.Workflow, error) {
	if !auth.IsSlug(name) {
		return api.Workflow{}, nil
	}
	row, err := workflowdb.New(conn).WorkflowGet(ctx, workspaceID, name)
	if db.Missing(err) {
		return api.Workflow{}, nil
	}
	if err != nil {
		return api.Workflow{}, fmt.Errorf("read a workflow: %w", err)
	}
	return decode(row)
}

// decode leaves the agents unchecked: one that has gone since is named when a run starts.
func decode(row workflowdb.WorkflowGetRow) (api.Workflow, error) {
	w := api.Workflow{Creator: row.Creator}
	w.Name, w.Source = row.Name, row.Source
	return parse(w, func(string) bool { return true })
}
