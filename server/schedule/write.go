package schedule

import (
	"cmp"
	"context"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/scheduledb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/agent"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/project"
	"github.com/intray/intray/server/workflow"
)

const maxSchedules = 200

// Create adds a schedule, which runs in the caller's name.
func (s *Service) Create(ctx context.Context, who auth.Principal, in api.NewSchedule) (api.Schedule, error) {
	var count int64
	prepare := func(ctx context.Context, b *ledger.Batch) (err error) {
		count, err = scheduledb.New(b.DB).ScheduleCount(ctx, b.WorkspaceID)
		return cmp.Or(err, requireNamed(ctx, b, in))
	}
	return s.write(ctx, who, in.Name, prepare, func(b *ledger.Batch, stored *state) error {
		switch {
		case !auth.IsSlug(in.Name):
			return api.Invalid("%.80q can't name a schedule. Use %s.", in.Name, auth.SlugRule)
		case stored.Name != "":
			return api.Conflict("There is a schedule named %s already. Choose another name, or change that one.", in.Name)
		case count >= maxSchedules:
			return api.Invalid("This workspace has %d schedules, which is the limit.", maxSchedules)
		}
		made := api.Schedule{NewSchedule: in, Creator: who.PersonID, Sponsor: who.PersonID, Log: []api.Firing{}}
		return s.save(b, who, "schedule.create", stored, state{Schedule: made})
	})
}

// Patch changes a schedule. Runs use their sponsor's machine, so whoever does more than pause it becomes its sponsor.
func (s *Service) Patch(ctx context.Context, who auth.Principal, name string, in api.SchedulePatch) (api.Schedule, error) {
	prepare := func(ctx context.Context, b *ledger.Batch) error {
		return requireNamed(ctx, b, patched(api.NewSchedule{}, in))
	}
	return s.write(ctx, who, name, prepare, func(b *ledger.Batch, stored *state) error {
		if err := mayChange(who, name, stored); err != nil {
			return err
		}
		next := *stored
		if next.NewSchedule = patched(next.NewSchedule, in); next.Paused && in == (api.SchedulePatch{Paused: in.Paused}) {
			return s.save(b, who, "schedule.pause", stored, next)
		}
		next.Sponsor, next.Stopped = who.PersonID, ""
		return s.save(b, who, "schedule.update", stored, next)
	})
}

func patched(s api.NewSchedule, in api.SchedulePatch) api.NewSchedule {
	if in.Agent != nil || in.Workflow != nil {
		s.Agent, s.Workflow = *cmp.Or(in.Agent, new("")), *cmp.Or(in.Workflow, new(""))
	}
	s.When, s.Zone, s.Paused = *cmp.Or(in.When, &s.When), *cmp.Or(in.Zone, &s.Zone), *cmp.Or(in.Paused, &s.Paused)
	s.Project, s.Input = *cmp.Or(in.Project, &s.Project), *cmp.Or(in.Input, &s.Input)
	return s
}

// Remove removes a schedule. What it has started carries on.
func (s *Service) Remove(ctx context.Context, who auth.Principal, name string) error {
	nothing := func(context.Context, *ledger.Batch) error { return nil }
	_, err := s.write(ctx, who, name, nothing, func(b *ledger.Batch, stored *state) error {
		if err := mayChange(who, name, stored); err != nil {
			return err
		}
		*stored = state{}
		b.Effect(func(ctx context.Context) error {
			return cmp.Or(scheduledb.New(b.DB).ScheduleDelete(ctx, b.WorkspaceID, name), audit.Record(ctx, b.DB, who, "schedule.remove", name))
		})
		return nil
	})
	return err
}

func mayChange(who auth.Principal, name string, stored *state) error {
	if stored.Name == "" {
		return api.NotFound("schedule", name)
	}
	return access.CheckMaker(who, stored.Creator)
}

// requireNamed refuses an agent, a workflow or a project that is named but not there.
func requireNamed(ctx context.Context, b *ledger.Batch, in api.NewSchedule) error {
	if err := agent.Load(ctx, b, in.Agent); err != nil {
		return err
	}
	if b.Agents[in.Agent].Name != in.Agent {
		return api.Invalid("This workspace has no agent named %.64q. Add it first.", in.Agent)
	}
	return cmp.Or(workflow.Require(ctx, b, in.Workflow), project.Require(ctx, b, in.Project))
}

func (s *Service) write(ctx context.Context, who auth.Principal, name string,
	prepare func(context.Context, *ledger.Batch) error, decide func(*ledger.Batch, *state) error,
) (api.Schedule, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Schedule{}, err
	}
	var stored *state
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Schedule]{
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			stored, err = load(ctx, b, name)
			return cmp.Or(err, prepare(ctx, b))
		},
		Decide: func(b *ledger.Batch) (api.Schedule, error) {
			if err := decide(b, stored); err != nil || stored.Name == "" {
				return api.Schedule{}, err
			}
			return stored.view(), nil
		},
	})
}

// save checks a schedule, and puts it in the place of the stored one.
func (s *Service) save(b *ledger.Batch, who auth.Principal, action string, stored *state, next state) (err error) {
	if next.clock, err = readClock(&next.Timing); err != nil {
		return err
	}
	switch next.Input = api.Clean(next.Input); {
	case (next.Agent == "") == (next.Workflow == ""):
		return api.Invalid("A schedule starts an agent or a workflow. Name exactly one.")
	case len(next.Input) > api.MaxInput:
		return api.Invalid("The input is %d bytes, and the limit is %d KiB. Shorten it.", len(next.Input), api.MaxInput>>10)
	case next.Paused:
		next.turn = ""
	case next.turn == "" || next.Timing != stored.Timing:
		s.wind(b, &next, next.clock.next(b.Now))
	}
	if next.Agent != stored.Agent || next.Workflow != stored.Workflow {
		workflow.Chosen(b, next.Sponsor, next.Agent, next.Workflow)
	}
	*stored = next
	store(b, next)
	b.Effect(func(ctx context.Context) error {
		return audit.Record(ctx, b.DB, who, action, next.Name+": "+next.When+" "+next.Zone)
	})
	return nil
}
