package hook

import (
	"cmp"
	"context"
	"fmt"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/hookdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/hook/source"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/workflow"
)

const maxHooks = 200

// Create adds a hook. Repeated under an Idempotency-Key, it gives the same hook a new secret.
func (s *Service) Create(ctx context.Context, who auth.Principal, in api.NewHook) (api.Hook, error) {
	from, err := source.Find(in.Source)
	id := db.NewID()
	h := hook{
		Hook: api.Hook{
			ID: id, Name: in.Name, Source: from.Name, URL: s.url(id), HookRules: in.HookRules, Setup: from.Setup, Creator: who.PersonID,
		},
		workspaceID: who.WorkspaceID,
	}
	if err := cmp.Or(access.Check(who, access.Decide), err, checkSecret(&in.Secret), MayChange(who, h.Hook), check(&h.Hook)); err != nil {
		return api.Hook{}, err
	}
	made, err := ledger.Do(ctx, s.ledger, who, ledger.Command[api.Hook]{
		Prepare: func(ctx context.Context, b *ledger.Batch) error {
			count, err := hookdb.New(b.DB).HookCount(ctx, b.WorkspaceID)
			if count >= maxHooks {
				return api.Invalid("This workspace has %d hooks, which is the limit. Remove one.", maxHooks)
			}
			if err := cmp.Or(err, require(ctx, b, h.Project, h.Agent, h.Workflow)); err != nil {
				return err
			}
			h.sealed, err = s.vault.Seal(ctx, b.DB, h.place(), in.Secret)
			return err
		},
		Decide: func(b *ledger.Batch) (api.Hook, error) {
			workflow.Chosen(b, who.PersonID, h.Agent, h.Workflow)
			return store(b, who, "hook.create", &h), nil
		},
		Replay: s.rotateAgain(who, in.Secret),
	})
	return withSecret(made, in.Secret, err)
}

// Patch changes a hook's rules, for the deliveries to come.
func (s *Service) Patch(ctx context.Context, who auth.Principal, id string, in api.HookPatch) (api.Hook, error) {
	return s.do(ctx, who, s.changing(who, id,
		func(ctx context.Context, b *ledger.Batch, _ *hook) error {
			return require(ctx, b, text(in.Project), text(in.Agent), text(in.Workflow))
		},
		func(b *ledger.Batch, h *hook) (api.Hook, error) {
			changed := in.Apply(h.Hook)
			if err := cmp.Or(MayChange(who, changed), check(&changed)); err != nil {
				return api.Hook{}, err
			}
			if changed.Agent != h.Agent || changed.Workflow != h.Workflow {
				workflow.Chosen(b, who.PersonID, changed.Agent, changed.Workflow)
			}
			h.Hook = changed
			return store(b, who, "hook.update", h), nil
		}))
}

// Remove removes a hook and its log. Its items stay.
func (s *Service) Remove(ctx context.Context, who auth.Principal, id string) error {
	_, err := s.do(ctx, who, s.changing(who, id, nil, func(b *ledger.Batch, h *hook) (api.Hook, error) {
		gone := h.Hook
		*h = hook{}
		b.Effect(func(ctx context.Context) error {
			return cmp.Or(hookdb.New(b.DB).HookDelete(ctx, b.WorkspaceID, id), audit.Record(ctx, b.DB, who, "hook.remove", describe(gone)))
		})
		return gone, nil
	}))
	return err
}

func (s *Service) do(ctx context.Context, who auth.Principal, change ledger.Command[api.Hook]) (api.Hook, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Hook{}, err
	}
	return ledger.Do(ctx, s.ledger, who, change)
}

// changing gives a command on a hook that exists and that the caller may change. prepare may be nil.
func (s *Service) changing(
	who auth.Principal, id string,
	prepare func(context.Context, *ledger.Batch, *hook) error, decide func(*ledger.Batch, *hook) (api.Hook, error),
) ledger.Command[api.Hook] {
	var h *hook
	allowed := func() error {
		if h.ID == "" {
			return api.NotFound("hook", id)
		}
		return MayChange(who, h.Hook)
	}
	return ledger.Command[api.Hook]{
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			if h, err = s.load(ctx, b, id); err != nil {
				return err
			}
			if err := allowed(); err != nil || prepare == nil {
				return err
			}
			return prepare(ctx, b, h)
		},
		Decide: func(b *ledger.Batch) (api.Hook, error) {
			if err := allowed(); err != nil { // after what the rest of the batch did
				return api.Hook{}, err
			}
			return decide(b, h)
		},
	}
}

// store makes whoever last changed a hook that starts work its sponsor, so
// that nobody's words or secret start work in another's name.
func store(b *ledger.Batch, who auth.Principal, action string, h *hook) api.Hook {
	if h.Sponsor = ""; h.Start {
		h.Sponsor = who.PersonID
	}
	row := hookdb.HookStoreParams{
		ID: h.ID, WorkspaceID: b.WorkspaceID, Name: h.Name, Source: h.Source, Secret: h.sealed, Events: h.Events,
		Title: h.Title, Body: h.Body, Key: h.Key, Project: h.Project, Agent: h.Agent, Workflow: h.Workflow,
		Creator: h.Creator, Sponsor: h.Sponsor,
	}
	detail := describe(h.Hook)
	_, _ = ledger.Memo(b, "hook "+h.ID, func() (*hook, error) { return h, nil }) // a new one joins the batch
	b.Effect(func(ctx context.Context) error {
		return cmp.Or(hookdb.New(b.DB).HookStore(ctx, row), audit.Record(ctx, b.DB, who, action, detail))
	})
	return h.Hook
}

func describe(h api.Hook) string {
	if h.Start {
		return fmt.Sprintf("%s (%s), which starts work without a yes", h.Name, h.ID)
	}
	return fmt.Sprintf("%s (%s)", h.Name, h.ID)
}
