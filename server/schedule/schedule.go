// Package schedule starts agents and workflows by the clock. Each schedule has
// one job waiting for its next time, which queues the one after as it fires.
package schedule

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/jobs"
	"github.com/intray/intray/server/ledger"
)

// Service is the schedule feature.
type Service struct {
	Pool   *pgxpool.Pool
	Ledger *ledger.Ledger
	Jobs   *jobs.Service
}

// List gives the schedules by name.
func (s *Service) List(ctx context.Context, who auth.Principal) (api.Schedules, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Schedules{}, err
	}
	stored, err := read(ctx, s.Pool, who.WorkspaceID, "")
	all := make([]api.Schedule, len(stored))
	for i, each := range stored {
		all[i] = each.view()
	}
	return api.Schedules{Schedules: all}, err
}

// Get gives one schedule.
func (s *Service) Get(ctx context.Context, who auth.Principal, name string) (api.Schedule, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Schedule{}, err
	}
	found, err := find(ctx, s.Pool, who.WorkspaceID, name)
	if err != nil {
		return api.Schedule{}, err
	}
	if found.Name == "" {
		return api.Schedule{}, api.NotFound("schedule", name)
	}
	return found.view(), nil
}

// Preview gives the next runs of a schedule that is not saved yet.
func (s *Service) Preview(who auth.Principal, timing api.Timing) (api.Times, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Times{}, err
	}
	c, err := readClock(&timing)
	if err != nil {
		return api.Times{}, err
	}
	return api.Times{Next: c.from(c.next(time.Now()))}, nil
}
