package queue

import (
	"context"
	"fmt"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/db/queuedb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/roster"
)

// meter stores what a session has used. The figures only grow, so a report may be late or repeated.
func (s session) meter(ctx context.Context, conn queuedb.DBTX, worker auth.Principal, used api.Usage) error {
	err := queuedb.New(conn).SessionMeter(ctx, queuedb.SessionMeterParams{
		WorkspaceID: worker.WorkspaceID, ItemID: s.task, Epoch: s.epoch, WorkerID: worker.ID, Tokens: used.Tokens, Cost: used.Cost,
	})
	if err != nil {
		return fmt.Errorf("store a session's usage: %w", err)
	}
	return nil
}

// countSession adds a claim to the day's count, with one write for the whole batch.
func countSession(b *ledger.Batch) {
	claims, _ := ledger.Memo(b, "claims", func() (*int64, error) {
		claims := new(int64)
		b.Effect(func(ctx context.Context) error {
			return fleetdb.New(b.DB).FleetCountSessions(ctx, b.WorkspaceID, roster.Midnight(b.Now), *claims)
		})
		return claims, nil
	})
	*claims++
}

// reached words the cap that a task has reached, if any.
func reached(ctx context.Context, conn queuedb.DBTX, workspaceID string, caps api.Amounts, task string, running bool) (string, error) {
	used, err := queuedb.New(conn).TaskUsage(ctx, workspaceID, task)
	if err != nil {
		return "", fmt.Errorf("sum a task's usage: %w", err)
	}
	if running {
		caps.Sessions = 0
	}
	_, words := roster.Reached(caps, api.Amounts(used))
	return words, nil
}

// checkCaps refuses a claim on a task that has reached a cap.
func (c *claimant) checkCaps(ctx context.Context, b *ledger.Batch) error {
	words, err := reached(ctx, b.DB, b.WorkspaceID, c.fleet.Caps.Task, c.chosen, false)
	if words != "" {
		return errCapped
	}
	return err
}

// guard halts a running task that has reached a cap. Until then, it writes nothing.
func (s *Service) guard(ctx context.Context, workspaceID, task string) error {
	fleet, err := s.Rosters.Get(ctx, s.Pool, workspaceID)
	if err != nil {
		return err
	}
	if words, err := reached(ctx, s.Pool, workspaceID, fleet.Caps.Task, task, true); words == "" {
		return err
	}
	return s.halt(ctx, workspaceID, fleet.Caps.Task, task)
}

// halt gives a task that has reached a cap to a person. If they let it go on, it may use as much again.
func (s *Service) halt(ctx context.Context, workspaceID string, caps api.Amounts, id string) error {
	var words string
	_, err := ledger.Do(ctx, s.Ledger, ledger.Server(workspaceID), ledger.Command[struct{}]{
		Items:      []string{id},
		Repeatable: true,
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			words, err = reached(ctx, b.DB, workspaceID, caps, id, !b.Items[id].Queued())
			return err
		},
		Decide: func(b *ledger.Batch) (struct{}, error) {
			if task := b.Items[id]; words != "" && task.Session != nil {
				b.Halt(id, "Stopped at the cap of "+words+" for one task. Its work is kept, and an answer lets it use as much again.")
				b.Effect(func(ctx context.Context) error {
					return queuedb.New(b.DB).SessionMarkCapped(ctx, workspaceID, id, task.Epoch)
				})
			}
			return struct{}{}, nil
		},
	})
	return err
}
