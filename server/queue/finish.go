package queue

import (
	"cmp"
	"context"
	"errors"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/roster"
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
	rest, err := s.restOf(ctx, who, in.Rest)
	if err != nil {
		return api.Finished{}, err
	}
	var stored api.State
	var ran string // the runtime, if this report ended the session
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
			if ran = ""; in.Usage != nil {
				b.Effect(func(ctx context.Context) error { return session.meter(ctx, b.DB, who, *in.Usage) })
			}
			if in.Retake {
				b.Retake(worker, session.task, session.epoch)
			}
			if task := b.Items[session.task]; task.Running(session.epoch) {
				if ran = task.Session.Runtime; rest != nil {
					b.Effect(func(ctx context.Context) error {
						q := fleetdb.New(b.DB)
						return errors.Join(rest.Put(ctx, q, b.WorkspaceID), q.FleetAdvance(ctx, b.WorkspaceID))
					})
				}
				return in.Outcome, b.Finish(session.actor(task), in)
			}
			state := cmp.Or(b.LastRun(session.task, session.epoch), stored)
			if state != in.Outcome {
				b.KeepLate(worker, session.task, session.epoch, lateResult(in))
			}
			return state, nil
		},
	})
	switch {
	case err != nil:
	case state != in.Outcome:
		err = fenced(state)
	case ran != "" && state == api.StateFailed:
		err = s.checkStorm(ctx, who, ran, cmp.Or(in.Result, in.Output))
	case rest != nil:
		s.Announce(who.WorkspaceID, "")
	}
	return api.Finished{State: state}, err
}

// restOf gives the hold for the rest that a report names, if there should be one.
func (s *Service) restOf(ctx context.Context, who auth.Principal, rest *api.Rest) (*roster.Hold, error) {
	if rest == nil {
		return nil, nil
	}
	fleet, err := s.Rosters.Get(ctx, s.Pool, who.WorkspaceID)
	worker, _ := fleet.Worker(who.ID)
	if hold, due := fleet.RestHold(worker.Status, *rest); due {
		return &hold, nil
	}
	return nil, err
}

// lateResult is what is worth keeping of a fenced report: a release has only the worker's own reason.
func lateResult(in api.Finish) string {
	if in.Outcome == api.StateReleased {
		return in.Output
	}
	return cmp.Or(in.Result, in.Output)
}
