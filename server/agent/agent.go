// Package agent keeps a workspace's named agents: roles that tasks can be given to.
package agent

import (
	"context"
	"fmt"
	"net/http"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/agentdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/route"
)

// Service is the agent feature.
type Service struct {
	Pool   *pgxpool.Pool
	Ledger *ledger.Ledger
}

// List gives the agents by name.
func (s *Service) List(ctx context.Context, who auth.Principal) (api.Agents, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Agents{}, err
	}
	rows, err := agentdb.New(s.Pool).AgentList(ctx, who.WorkspaceID)
	if err != nil {
		return api.Agents{}, fmt.Errorf("list the agents: %w", err)
	}
	agents := make([]api.Agent, len(rows))
	for i, row := range rows {
		agents[i] = api.Agent(row)
	}
	return api.Agents{Agents: agents}, nil
}

// Names gives the agents' names, in order.
func (s *Service) Names(ctx context.Context, who auth.Principal) ([]string, error) {
	if err := access.Check(who, access.Read); err != nil {
		return nil, err
	}
	names, err := agentdb.New(s.Pool).AgentNames(ctx, who.WorkspaceID)
	if err != nil {
		return nil, fmt.Errorf("list the agents: %w", err)
	}
	return names, nil
}

// Get gives one agent.
func (s *Service) Get(ctx context.Context, who auth.Principal, name string) (api.Agent, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Agent{}, err
	}
	a, err := Find(ctx, s.Pool, who.WorkspaceID, name)
	if err == nil && a.Name == "" {
		return a, api.NotFound("agent", name)
	}
	return a, err
}

// Find reads an agent. It gives the zero Agent if the workspace has none of that name.
func Find(ctx context.Context, conn agentdb.DBTX, workspaceID, name string) (api.Agent, error) {
	if !auth.IsSlug(name) {
		return api.Agent{}, nil
	}
	row, err := agentdb.New(conn).AgentGet(ctx, workspaceID, name)
	if err != nil && !db.Missing(err) {
		return api.Agent{}, fmt.Errorf("read an agent: %w", err)
	}
	return api.Agent(row), nil
}

// Load tells a batch's rules of an agent, if there is one of that name.
func Load(ctx context.Context, b *ledger.Batch, name string) (err error) {
	if _, loaded := b.Agents[name]; !loaded && name != "" {
		b.Agents[name], err = Find(ctx, b.DB, b.WorkspaceID, name)
	}
	return err
}

// Routes adds the agent calls to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "list-agents", Route: "GET /w/{workspace}/agents", Summary: "List named agents"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Agents, error) {
			return s.List(ctx, who)
		})
	route.Add(a, route.Call{Name: "create-agent", Route: "POST /w/{workspace}/agents", Summary: "Add a named agent", Status: http.StatusCreated},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.Agent }) (api.Agent, error) {
			return s.Create(ctx, who, in.Body)
		})
	route.Add(a, route.Call{Name: "patch-agent", Route: "PATCH /w/{workspace}/agents/{id}", Summary: "Change a named agent"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.AgentPatch]) (api.Agent, error) {
			return s.Patch(ctx, who, in.ID, in.Body)
		})
	route.AddEmpty(a, route.Call{Name: "remove-agent", Route: "DELETE /w/{workspace}/agents/{id}", Summary: "Remove a named agent and its triggers"},
		func(ctx context.Context, who auth.Principal, in *route.Target) error {
			return s.Remove(ctx, who, in.ID)
		})
}
