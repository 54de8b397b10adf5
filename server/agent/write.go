package agent

import (
	"cmp"
	"context"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/agentdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

const (
	maxAgents  = 500
	maxTimeout = 7 * 24 * 60 * 60 // seconds
)

// Create adds an agent. Tasks and workflows may still name a removed one, and run
// on other people's machines, so only those who could change it may reuse its name.
func (s *Service) Create(ctx context.Context, who auth.Principal, in api.Agent) (api.Agent, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Agent{}, err
	}
	in.Creator = who.PersonID
	var (
		count       int64
		lastCreator string
	)
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Agent]{
		Size: len(in.Instructions),
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			q := agentdb.New(b.DB)
			if count, err = q.AgentCount(ctx, b.WorkspaceID); err == nil && auth.IsSlug(in.Name) {
				lastCreator, err = q.AgentLastCreator(ctx, b.WorkspaceID, in.Name)
			}
			return cmp.Or(err, Load(ctx, b, in.Name))
		},
		Decide: func(b *ledger.Batch) (api.Agent, error) {
			switch {
			case b.Agents[in.Name].Name != "":
				return in, api.Conflict("There is an agent named %s already. Choose another name, or change that one.", in.Name)
			case lastCreator != "" && access.CheckMaker(who, lastCreator) != nil:
				return in, api.Conflict("%s is the name of somebody else's removed agent. Choose another, or ask an admin to add it.", in.Name)
			case count >= maxAgents:
				return in, api.Invalid("This workspace has %d agents, which is the limit.", maxAgents)
			}
			return store(b, who, "agent.create", in)
		},
	})
}

// Patch changes an agent. Its tasks get new instructions at their next session; the rest is for new tasks.
func (s *Service) Patch(ctx context.Context, who auth.Principal, name string, in api.AgentPatch) (api.Agent, error) {
	return s.change(ctx, who, name, func(b *ledger.Batch, a api.Agent) (api.Agent, error) {
		a.Instructions, a.Runtime = *cmp.Or(in.Instructions, &a.Instructions), *cmp.Or(in.Runtime, &a.Runtime)
		a.Model, a.Effort = *cmp.Or(in.Model, &a.Model), *cmp.Or(in.Effort, &a.Effort)
		a.Labels, a.Timeout = *cmp.Or(in.Labels, &a.Labels), *cmp.Or(in.Timeout, &a.Timeout)
		return store(b, who, "agent.update", a)
	})
}

// Remove removes an agent, and with it the schedules and hooks that start it. Its tasks stay.
func (s *Service) Remove(ctx context.Context, who auth.Principal, name string) error {
	_, err := s.change(ctx, who, name, func(b *ledger.Batch, a api.Agent) (api.Agent, error) {
		Subject(name).Edited(b, who, version(a), "")
		b.Agents[name] = api.Agent{}
		b.Effect(func(ctx context.Context) error {
			return cmp.Or(agentdb.New(b.DB).AgentDelete(ctx, b.WorkspaceID, name), audit.Record(ctx, b.DB, who, "agent.remove", name))
		})
		return a, nil
	})
	return err
}

// MayChange refuses all but an agent's creator and admins.
func MayChange(who auth.Principal, a api.Agent) error { return access.CheckMaker(who, a.Creator) }

func (s *Service) change(ctx context.Context, who auth.Principal, name string, decide func(*ledger.Batch, api.Agent) (api.Agent, error)) (api.Agent, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Agent{}, err
	}
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Agent]{
		Prepare: func(ctx context.Context, b *ledger.Batch) error { return Load(ctx, b, name) },
		Decide: func(b *ledger.Batch) (api.Agent, error) {
			a := b.Agents[name]
			if a.Name == "" {
				return a, api.NotFound("agent", name)
			}
			if err := MayChange(who, a); err != nil {
				return a, err
			}
			return decide(b, a)
		},
	})
}

func store(b *ledger.Batch, who auth.Principal, action string, a api.Agent) (api.Agent, error) {
	a.Runtime = cmp.Or(a.Runtime, api.RuntimeAuto)
	if !auth.IsSlug(a.Name) {
		return a, api.Invalid("%.80q can't name an agent. Use %s.", a.Name, auth.SlugRule)
	}
	if a.Timeout < 0 || a.Timeout > maxTimeout {
		return a, api.Invalid("An agent's time-out is from 0 seconds, for none, to a week.")
	}
	if err := cmp.Or(item.CheckText("instructions", &a.Instructions), item.CheckRuntime(&a.Runtime), item.CheckSetup(&a.Model, &a.Effort, &a.Labels)); err != nil {
		return a, err
	}
	Subject(a.Name).Edited(b, who, version(b.Agents[a.Name]), version(a))
	b.Agents[a.Name] = a
	b.Effect(func(ctx context.Context) error {
		return cmp.Or(agentdb.New(b.DB).AgentStore(ctx, agentdb.AgentStoreParams{
			WorkspaceID: b.WorkspaceID, Name: a.Name, Instructions: a.Instructions, Runtime: a.Runtime,
			Model: a.Model, Effort: a.Effort, Labels: a.Labels, Timeout: a.Timeout, Creator: a.Creator,
		}), audit.Record(ctx, b.DB, who, action, a.Name))
	})
	return a, nil
}
