// Package fleet is where people and workers meet outside of any session:
// workers report how they are, people pause them and set caps, and what keeps
// work from starting becomes one inbox row for each cause.
package fleet

import (
	"context"
	"errors"
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/errand"
	"github.com/intray/intray/server/inbox"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/project"
	"github.com/intray/intray/server/queue"
	"github.com/intray/intray/server/roster"
	"github.com/intray/intray/server/stream"
)

// Service is the fleet feature.
type Service struct {
	Pool    *pgxpool.Pool
	Hub     *stream.Hub
	Queue   *queue.Service
	Inbox   *inbox.Service
	Errands *errand.Service
	Logger  *slog.Logger

	signals backlog[activity]
	sweeps  backlog[string]
}

// Get gives a workspace's pauses and caps.
func (s *Service) Get(ctx context.Context, who auth.Principal) (api.Fleet, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Fleet{}, err
	}
	fleet, err := s.Queue.Rosters.Get(ctx, s.Pool, who.WorkspaceID)
	out := api.Fleet{PausedProjects: []string{}, Caps: fleet.Caps}
	for _, hold := range fleet.HoldsOf(roster.Pause) {
		if hold.Subject == "" {
			out.Paused = true
		} else {
			out.PausedProjects = append(out.PausedProjects, hold.Subject)
		}
	}
	return out, err
}

// Pause pauses or resumes a project, or everything. It reaches other people's machines, so it takes an admin.
func (s *Service) Pause(ctx context.Context, who auth.Principal, in api.Pause) error {
	if err := access.Check(who, access.Manage); err != nil {
		return err
	}
	what := "Everything"
	if in.Project != "" {
		if _, err := project.Get(ctx, s.Pool, who.WorkspaceID, in.Project); err != nil {
			return err
		}
		what = "The project " + in.Project
	}
	hold := roster.Hold{Kind: roster.Pause, Subject: in.Project}
	write, action := hold.Lift, "fleet.resume"
	if in.Paused {
		write, action = hold.Put, "fleet.pause"
	}
	return s.Queue.Change(ctx, who, func(ctx context.Context, b *ledger.Batch) error {
		return errors.Join(write(ctx, fleetdb.New(b.DB), b.WorkspaceID), audit.Record(ctx, b.DB, who, action, what))
	})
}

// MayControl refuses anybody but a worker's owner and admins.
func MayControl(who auth.Principal, worker api.Worker) error {
	if err := access.Check(who, access.Decide); err != nil {
		return err
	}
	if worker.Owner != who.PersonID && !access.May(who, access.Manage) {
		return api.Forbidden("Only a worker's owner, or an admin, may pause, drain or resume it.")
	}
	return nil
}

// SetMode pauses, drains or resumes a worker. Resuming also closes its breakers.
func (s *Service) SetMode(ctx context.Context, who auth.Principal, id string, mode api.WorkerMode) error {
	worker, fleet, err := s.worker(ctx, who, id)
	if err != nil {
		return err
	}
	actions := map[api.WorkerMode]string{api.WorkerActive: "worker.resume", api.WorkerDraining: "worker.drain", api.WorkerPaused: "worker.pause"}
	if actions[mode] == "" {
		return api.Invalid("A worker's mode is active, draining or paused.")
	}
	if err := MayControl(who, worker.Worker); err != nil {
		return err
	}
	return s.Queue.Change(ctx, who, func(ctx context.Context, b *ledger.Batch) error {
		err := errors.Join(fleetdb.New(b.DB).WorkerSetMode(ctx, string(mode), b.WorkspaceID, id), audit.Record(ctx, b.DB, who, actions[mode], worker.Name))
		if mode == api.WorkerActive {
			err = errors.Join(err, closeBreakers(ctx, b, fleet, worker))
		}
		return err
	})
}

func closeBreakers(ctx context.Context, b *ledger.Batch, fleet roster.Roster, worker roster.Worker) (err error) {
	for _, runtime := range fleet.Tripped(worker) {
		hold := roster.Hold{Kind: roster.Breaker, Subject: roster.Pair(runtime, worker.ID)}
		err = errors.Join(err, hold.Lift(ctx, fleetdb.New(b.DB), b.WorkspaceID))
	}
	return err
}
