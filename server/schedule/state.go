package schedule

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/scheduledb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
)

const keptFirings = 30

// state is a schedule as it is stored. Without a name, there is none.
type state struct {
	api.Schedule
	clock    clock
	due      time.Time
	turn     string // names the one job that may fire it; empty while it is paused
	lastItem string
}

func (s *state) view() api.Schedule {
	view := s.Schedule
	if view.Next = []time.Time{}; !s.Paused && s.Stopped == "" {
		view.Next = s.clock.from(s.due)
	}
	return view
}

// record adds to the log. Skips in a row for one reason share an entry.
func (s *state) record(firing api.Firing) {
	earlier := s.Log
	if firing.At = firing.At.UTC(); firing.Skipped > 0 && len(earlier) > 0 && earlier[0].Reason == firing.Reason {
		firing.Skipped, earlier = firing.Skipped+earlier[0].Skipped, earlier[1:]
	}
	s.Log = slices.Concat([]api.Firing{firing}, earlier[:min(len(earlier), keptFirings-1)])
}

// load gives the batch's one copy of a schedule, so that each command sees what those before it did.
func load(ctx context.Context, b *ledger.Batch, name string) (*state, error) {
	return ledger.Memo(b, "schedule "+name, func() (*state, error) { return find(ctx, b.DB, b.WorkspaceID, name) })
}

func find(ctx context.Context, conn scheduledb.DBTX, workspaceID, name string) (*state, error) {
	if !auth.IsSlug(name) {
		return &state{}, nil
	}
	found, err := read(ctx, conn, workspaceID, name)
	if len(found) == 0 {
		return &state{}, err
	}
	return found[0], nil
}

// read gives the schedule of a name, or with none all of them.
func read(ctx context.Context, conn scheduledb.DBTX, workspaceID, name string) (all []*state, err error) {
	rows, err := scheduledb.New(conn).ScheduleList(ctx, workspaceID, name)
	if err != nil {
		return nil, fmt.Errorf("read the schedules: %w", err)
	}
	for _, row := range rows {
		s := &state{due: row.NextAt, turn: row.Turn, lastItem: row.LastItem, Schedule: api.Schedule{
			Creator: row.Creator, Sponsor: row.Sponsor,
			NewSchedule: api.NewSchedule{
				Name: row.Name, Timing: api.Timing{When: row.Timing, Zone: row.Zone},
				Agent: row.Agent, Workflow: row.Workflow, Project: row.Project, Input: row.Input, Paused: row.Paused,
			},
		}}
		switch {
		case row.Archived:
			s.Stopped = "The workspace is archived."
		case !auth.Role(row.SponsorRole).AtLeast(auth.RoleMember):
			s.Stopped = "Its sponsor has left, or is only a viewer. An admin who changes it takes it over."
		}
		s.clock, err = readClock(&s.Timing)
		if err := errors.Join(err, json.Unmarshal(row.Log, &s.Log)); err != nil {
			return nil, fmt.Errorf("read the schedule %s: %w", row.Name, err)
		}
		all = append(all, s)
	}
	return all, nil
}

// store commits a schedule, as it is now, with the batch.
func store(b *ledger.Batch, s state) {
	b.Effect(func(ctx context.Context) error {
		log, err := json.Marshal(s.Log)
		if err != nil {
			return err
		}
		return scheduledb.New(b.DB).ScheduleStore(ctx, scheduledb.ScheduleStoreParams{
			WorkspaceID: b.WorkspaceID, Name: s.Name, Timing: s.When, Zone: s.Zone, Agent: s.Agent, Workflow: s.Workflow,
			Project: s.Project, Input: s.Input, Paused: s.Paused, Creator: s.Creator, Sponsor: s.Sponsor,
			NextAt: s.due, Turn: s.turn, LastItem: s.lastItem, Log: log,
		})
	})
}
