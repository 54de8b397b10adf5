package schedule

import (
	"context"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/inbox"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/workflow"
)

// RunNow starts a schedule's work, even while it is paused. Its next time stays as it is.
func (s *Service) RunNow(ctx context.Context, who auth.Principal, name string) (api.Filed, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Filed{}, err
	}
	r := run{name: name}
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Filed]{
		Prepare: r.prepare,
		Decide: func(b *ledger.Batch) (api.Filed, error) {
			if err := mayChange(who, name, r.state); err != nil {
				return api.Filed{}, err
			}
			filed, err := r.start(b)
			if err == nil {
				store(b, *r.state)
				b.Effect(func(ctx context.Context) error { return audit.Record(ctx, b.DB, who, "schedule.run", name) })
			}
			return filed, err
		},
	})
}

// run is one try at starting a schedule's work, as part of a ledger command.
type run struct {
	name string
	*state
	filing  ledger.Command[api.Filed]
	refusal error // kept for Decide, so that a skip can be logged
}

// prepare makes the filing of the schedule as it was before the batch, words and sponsor alike.
func (r *run) prepare(ctx context.Context, b *ledger.Batch) (err error) {
	if r.state, err = load(ctx, b, r.name); err != nil {
		return err
	}
	switch {
	case r.Name == "":
		r.refusal = api.NotFound("schedule", r.name)
		return nil
	case r.Stopped != "":
		r.refusal = api.Conflict("%s", r.Stopped)
		return nil
	}
	actor := api.Actor{Kind: api.ActorSchedule, ID: "schedule:" + r.Name, Name: r.Name}
	origin := item.Origin{Sponsor: r.Sponsor, Quiet: true}
	if r.Workflow != "" {
		r.filing, r.refusal = workflow.Starting(actor, origin, r.Workflow, api.NewRun{Title: r.Name, Input: r.Input, Project: r.Project})
	} else {
		r.filing, r.refusal = inbox.Filing(actor, origin, api.NewItem{Title: r.Name, Body: r.Input, Agent: r.Agent, Project: r.Project})
	}
	if b.Want(r.lastItem); r.refusal == nil {
		r.refusal = r.filing.Prepare(ctx, b)
	}
	if api.StatusOf(r.refusal) == 0 {
		return r.refusal
	}
	return nil
}

// start files the work and logs it, unless the last run is still pending.
func (r *run) start(b *ledger.Batch) (api.Filed, error) {
	if r.refusal != nil {
		return api.Filed{}, r.refusal
	}
	if last := b.Items[r.lastItem]; last != nil && (last.IsOpen() || last.Lane == api.LaneWorking || last.Lane == api.LaneLater) {
		return api.Filed{}, api.Conflict("Its last run is not over. Let that finish, or close it.")
	}
	filed, err := r.filing.Decide(b)
	if err == nil {
		r.lastItem = filed.ID
		r.record(api.Firing{At: b.Now, Item: filed.ID})
	}
	return filed, err
}
