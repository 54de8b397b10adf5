package workflow

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/workflowdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/ledger"
)

const maxWorkflows = 200

// Create adds a workflow.
func (s *Service) Create(ctx context.Context, who auth.Principal, in api.NewWorkflow) (api.Workflow, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Workflow{}, err
	}
	if !auth.IsSlug(in.Name) {
		return api.Workflow{}, api.Invalid("%.80q can't name a workflow. Use %s.", in.Name, auth.SlugRule)
	}
	made, err := s.check(ctx, who, in)
	if err != nil {
		return made, err
	}
	count, err := workflowdb.New(s.Pool).WorkflowCount(ctx, who.WorkspaceID)
	if err != nil {
		return made, fmt.Errorf("count the workflows: %w", err)
	}
	made.Creator = who.PersonID
	return s.write(ctx, who, in.Name, func(b *ledger.Batch, w *api.Workflow) error {
		switch {
		case w.Name != "":
			return api.Conflict("There is a workflow named %s already. Choose another name, or change that one.", in.Name)
		case count >= maxWorkflows:
			return api.Invalid("This workspace has %d workflows, which is the limit.", maxWorkflows)
		}
		store(b, who, "workflow.create", w, made)
		return nil
	})
}

// Patch replaces a workflow's source. Runs under way keep their steps.
func (s *Service) Patch(ctx context.Context, who auth.Principal, name string, in api.WorkflowPatch) (api.Workflow, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Workflow{}, err
	}
	changed, faults := s.check(ctx, who, api.NewWorkflow{Name: name, WorkflowPatch: in})
	return s.write(ctx, who, name, func(b *ledger.Batch, w *api.Workflow) error {
		if err := cmp.Or(mayChange(who, name, w), faults); err != nil {
			return err
		}
		changed.Creator = w.Creator
		store(b, who, "workflow.update", w, changed)
		return nil
	})
}

// Remove removes a workflow, and with it the schedules and hooks that start it. Its runs carry on.
func (s *Service) Remove(ctx context.Context, who auth.Principal, name string) error {
	if err := access.Check(who, access.Decide); err != nil {
		return err
	}
	_, err := s.write(ctx, who, name, func(b *ledger.Batch, w *api.Workflow) error {
		if err := mayChange(who, name, w); err != nil {
			return err
		}
		subject(name).Edited(b, who, w.Source, "")
		*w = api.Workflow{}
		b.Effect(func(ctx context.Context) error {
			return cmp.Or(workflowdb.New(b.DB).WorkflowDelete(ctx, b.WorkspaceID, name), audit.Record(ctx, b.DB, who, "workflow.remove", name))
		})
		return nil
	})
	return err
}

func mayChange(who auth.Principal, name string, w *api.Workflow) error {
	if w.Name == "" {
		return api.NotFound("workflow", name)
	}
	return access.CheckMaker(who, w.Creator)
}

// check reads a source outside the ledger, where it delays no other write.
func (s *Service) check(ctx context.Context, who auth.Principal, in api.NewWorkflow) (api.Workflow, error) {
	agents, err := s.Agents.Names(ctx, who)
	if err != nil {
		return api.Workflow{}, err
	}
	in.Source = api.Clean(in.Source)
	return parse(api.Workflow{NewWorkflow: in}, func(name string) bool { return slices.Contains(agents, name) })
}

func (s *Service) write(ctx context.Context, who auth.Principal, name string, decide func(*ledger.Batch, *api.Workflow) error) (api.Workflow, error) {
	var w *api.Workflow
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Workflow]{
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			w, err = load(ctx, b, name)
			return err
		},
		Decide: func(b *ledger.Batch) (api.Workflow, error) {
			err := decide(b, w)
			return *w, err
		},
	})
}

func store(b *ledger.Batch, who auth.Principal, action string, stored *api.Workflow, w api.Workflow) {
	subject(w.Name).Edited(b, who, stored.Source, w.Source)
	*stored = w
	b.Effect(func(ctx context.Context) error {
		return cmp.Or(workflowdb.New(b.DB).WorkflowStore(ctx, b.WorkspaceID, w.Name, w.Source, w.Creator), audit.Record(ctx, b.DB, who, action, w.Name))
	})
}
