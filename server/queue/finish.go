package queue

import (
	"cmp"
	"context"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/queuedb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/roster"
	"github.com/intray/intray/server/stream"
)

// Finish ends a session with its worker's report, and is safe to repeat. A
// session that has ended in another way gets 409, and its result goes to the
// thread as history.
func (s *Service) Finish(ctx context.Context, who auth.Principal, id string, in api.Finish) (api.Finished, error) {
	if err := cmp.Or(access.Check(who, access.Work), item.CheckFinish(&in)); err != nil {
		return api.Finished{}, err
	}
	rest, err := s.restOf(ctx, who, in.Rest)
	if err != nil {
		return api.Finished{}, err
	}
	e := &ending{session: parseSession(id), who: who, in: in, rest: rest}
	state, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[api.State]{
		Items: []string{e.task}, Size: len(in.Result) + len(in.Output), Prepare: e.prepare, Decide: e.decide,
	})
	switch {
	case err != nil:
	case state != in.Outcome:
		err = fenced(state)
	case e.ran == api.RuntimeMerge:
		s.wake(ctx, who.WorkspaceID, stream.TopicQueue) // for the project's next
	case e.ran != "" && state == api.StateFailed && in.Failure == nil:
		err = s.checkStorm(ctx, who, e.ran, cmp.Or(in.Result, in.Output))
	case rest != nil, in.Failure != nil:
		s.Announce(who.WorkspaceID, "")
	}
	if err == nil && in.Pull != nil {
		s.wake(ctx, who.WorkspaceID, stream.TopicErrands)
	}
	return api.Finished{State: state}, err
}

// ending is a worker's report of a session's end, as a command.
type ending struct {
	session
	who  auth.Principal
	in   api.Finish
	rest *roster.Hold

	stored api.State // read only if the session is not running
	ran    string    // the runtime, if this report ended the session
}

func (e *ending) prepare(ctx context.Context, b *ledger.Batch) (err error) {
	task := b.Items[e.task]
	if task == nil || !task.Running(e.epoch) || task.Session.Worker != e.who.ID {
		if e.stored, err = e.state(ctx, b.DB, e.who); err != nil {
			return err
		}
	}
	return loadCheckpoint(ctx, b, task, e.in)
}

func (e *ending) decide(b *ledger.Batch) (api.State, error) {
	in, worker, state := e.in, access.Actor(e.who), e.in.Outcome
	if e.ran = ""; in.Retake {
		b.Retake(worker, e.task, e.epoch)
	}
	if task := b.Items[e.task]; task.Running(e.epoch) {
		if err := b.Finish(e.actor(task), in); err != nil {
			return state, err
		}
		e.ran = task.Session.Runtime
		impose(b, e.rest)
		impose(b, setupHold(b, e.who, task, in.Failure))
	} else if state = cmp.Or(b.LastRun(e.task, e.epoch), e.stored); state != in.Outcome {
		b.KeepLate(worker, e.task, e.epoch, lateResult(in))
	}
	if in.Usage != nil {
		b.Effect(func(ctx context.Context) error { return e.meter(ctx, b.DB, e.who, *in.Usage) })
	}
	if state == api.StateStopped {
		b.Effect(func(ctx context.Context) error {
			return queuedb.New(b.DB).SessionMarkReported(ctx, b.WorkspaceID, e.task, e.epoch)
		})
	}
	return state, nil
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
	switch {
	case in.Outcome == api.StateReleased:
		return in.Output
	case in.Landed != "":
		return "It had merged the work, as " + in.Landed + "."
	}
	return cmp.Or(in.Result, in.Output)
}
