package queue

import (
	"cmp"
	"context"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
)

// Finish ends a session with its worker's report, and is safe to repeat. A
// session that has ended in another way gets 409, and its result goes to the
// thread as history.
func (s *Service) Finish(ctx context.Context, who auth.Principal, id string, in api.Finish) (api.Finished, error) {
	if err := access.Check(who, access.Work); err != nil {
		return api.Finished{}, err
	}
	in.Result, in.Output = api.Clip(in.Result, api.MaxText), api.Clip(in.Output, api.MaxText)
	session, worker := parseSession(id), access.Actor(who)
	var stored api.State
	state, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[api.State]{
		Items: []string{session.task},
		Size:  len(in.Result) + len(in.Output),
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			if task := b.Items[session.task]; task == nil || !task.Running(session.epoch) || task.Session.Worker != who.ID {
				stored, err = session.state(ctx, b.DB, who)
			}
			return err
		},
		Decide: func(b *ledger.Batch) (api.State, error) {
			if in.Retake {
				b.Retake(worker, session.task, session.epoch)
			}
			if task := b.Items[session.task]; task.Running(session.epoch) {
				return in.Outcome, b.Finish(session.actor(task), in)
			}
			state := cmp.Or(b.LastRun(session.task, session.epoch), stored)
			if state != in.Outcome {
				b.KeepLate(worker, session.task, session.epoch, lateResult(in))
			}
			return state, nil
		},
	})
	if err == nil && state != in.Outcome {
		err = fenced(state)
	}
	return api.Finished{State: state}, err
}

// lateResult is what is worth keeping of a fenced report: a release has only the worker's own reason.
func lateResult(in api.Finish) string {
	if in.Outcome == api.StateReleased {
		return in.Output
	}
	return cmp.Or(in.Result, in.Output)
}
