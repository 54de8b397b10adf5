package inbox

import (
	"cmp"
	"context"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/checkpoint"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/memory"
	"github.com/intray/intray/server/permission"
	"github.com/intray/intray/server/project"
)

// Patch changes the fields that the caller may change, and names the rest. A
// person closes an item by setting its status to done.
func (s *Service) Patch(ctx context.Context, who auth.Principal, id string, in api.Patch) (api.Patched, error) {
	if err := cmp.Or(access.Check(who, access.Write), item.CheckPatch(&in)); err != nil {
		return api.Patched{}, err
	}
	actor := access.Actor(who)
	cmd := ledger.Command[api.Patched]{
		Items: []string{id, item.TaskOf(actor)},
		Size:  len(value(in.Body)) + len(value(in.Note)) + len(value(in.Result)),
		Decide: func(b *ledger.Batch) (api.Patched, error) {
			if err := permission.MayPatch(who, b.Items[id], in); err != nil {
				return api.Patched{}, err
			}
			before := b.Items[id]
			patched, err := b.Patch(actor, id, in)
			if err == nil && (before.Proposed || before.Agent != b.Items[id].Agent) {
				noteChoice(b, actor, id)
			}
			return patched, err
		},
	}
	if who.IsPerson() {
		cmd.Prepare = func(ctx context.Context, b *ledger.Batch) error {
			return cmp.Or(
				project.Require(ctx, b, value(in.Project)),
				requireMember(ctx, b, value(in.Owner)),
				loadAncestors(ctx, b, value(in.Parent)),
				loadAgents(ctx, b, id, in.Agent),
				loadWaits(ctx, b, value(in.After)),
				loadPeople(ctx, b, who, id),
			)
		}
		if value(in.Status) == api.StatusDone {
			cmd.Decide = unmentioning(who, id, cmd.Decide)
		}
	}
	patched, err := ledger.Do(ctx, s.Ledger, who, cmd)
	if err == nil {
		patched.Advice = s.wanted(ctx, who, patched.Advice)
	}
	return patched, err
}

// Answer records a pick or words. It is committed together with the follow-up session that it causes.
func (s *Service) Answer(ctx context.Context, who auth.Principal, id string, in api.NewAnswer) (api.Answer, error) {
	if err := cmp.Or(access.Check(who, access.Decide), item.CheckAnswer(&in)); err != nil {
		return api.Answer{}, err
	}
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Answer]{
		Items:   []string{id},
		Size:    len(in.Text),
		Prepare: func(ctx context.Context, b *ledger.Batch) error { return loadPeople(ctx, b, who, id) },
		Decide: unmentioning(who, id, func(b *ledger.Batch) (api.Answer, error) {
			asked := b.Items[id]
			if err := permission.MayAnswer(who, asked, in); err != nil {
				return api.Answer{}, err
			}
			answer, err := b.Answer(access.Actor(who), id, in)
			if err != nil {
				return answer, err
			}
			if asked.Proposed {
				noteChoice(b, access.Actor(who), id)
			}
			if permission.Record(b, who, asked, answer); asked.DropsWork(answer) {
				checkpoint.Revert(b, id)
			}
			memory.Record(b, asked, answer)
			return answer, nil
		}),
	})
}

// Undo takes back the caller's last action on an item.
func (s *Service) Undo(ctx context.Context, who auth.Principal, id string) (api.Item, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Item{}, err
	}
	var events map[int64]item.Event
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Item]{
		Items: []string{id},
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			events, err = loadLastAction(ctx, b, id)
			return err
		},
		Decide: func(b *ledger.Batch) (api.Item, error) { return b.Undo(access.Actor(who), id, events) },
	})
}

// Stop ends a task's session. The task then waits in the inbox.
func (s *Service) Stop(ctx context.Context, who auth.Principal, id string) (api.Item, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Item{}, err
	}
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Item]{
		Items:  []string{id},
		Decide: func(b *ledger.Batch) (api.Item, error) { return b.Stop(access.Actor(who), id) },
	})
}

func value[T any](given *T) (zero T) {
	if given == nil {
		return zero
	}
	return *given
}
