package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/server/agreed"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/project"
	"github.com/intray/intray/server/roster"
)

const sweepTimeout = 30 * time.Second

// Sweep brings a workspace's daily cap and notices into line with its fleet and
// queue. It keeps nothing in memory, and replicas take turns.
func (s *Service) Sweep(ctx context.Context, workspaceID string) error {
	ctx, cancel := context.WithTimeout(ctx, sweepTimeout)
	defer cancel()
	// The transaction only holds the lock. Each step commits alone, and is safe to repeat after a crash.
	return pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		q := fleetdb.New(tx)
		if err := q.FleetLock(ctx, workspaceID); err != nil {
			return fmt.Errorf("lock the fleet: %w", err)
		}
		head, err := q.FleetVersion(ctx, workspaceID)
		if err != nil {
			return fmt.Errorf("read the fleet's version: %w", err)
		}
		for _, step := range []func(context.Context, string) error{s.expire, s.capDay, s.notify} {
			if err := step(ctx, workspaceID); err != nil {
				return err
			}
		}
		return q.FleetMarkSwept(ctx, head.Version, workspaceID)
	})
}

// expire tells of what time alone has changed: workers that have gone quiet, and holds that are over or on nothing.
func (s *Service) expire(ctx context.Context, workspaceID string) error {
	q := fleetdb.New(s.Pool)
	gone, err := q.WorkerMarkGone(ctx, workspaceID)
	if err != nil {
		return fmt.Errorf("note the workers that have gone: %w", err)
	}
	over, err := q.HoldDeleteOver(ctx, workspaceID)
	if err != nil {
		return fmt.Errorf("delete the holds that are over: %w", err)
	}
	fleet, err := s.Queue.Rosters.Get(ctx, s.Pool, workspaceID)
	if err != nil {
		return err
	}
	for _, hold := range fleet.Orphans() {
		if err := hold.Lift(ctx, q, workspaceID); err != nil {
			return fmt.Errorf("delete a hold on nothing: %w", err)
		}
		over++
	}
	if gone+over == 0 {
		return nil
	}
	return s.Queue.Refresh(ctx, workspaceID)
}

// notify files each notice that is due, once, and withdraws those whose cause is gone.
func (s *Service) notify(ctx context.Context, workspaceID string) error {
	wanted, now, err := s.wanted(ctx, workspaceID)
	if err != nil {
		return err
	}
	q := fleetdb.New(s.Pool)
	known, err := q.NoticeList(ctx, workspaceID)
	if err != nil {
		return fmt.Errorf("list the notices: %w", err)
	}
	for _, old := range known {
		n, stands := wanted[old.Key]
		delete(wanted, old.Key)
		switch {
		case !stands:
			if err = s.Inbox.Withdraw(ctx, workspaceID, old.Key); err == nil {
				err = q.NoticeDelete(ctx, workspaceID, old.Key)
			}
		case old.Agreed && n.agree != nil:
			// The notice goes with the change, so that one answer is never good twice.
			err = s.Queue.Change(ctx, ledger.Server(workspaceID), func(ctx context.Context, b *ledger.Batch) error {
				return errors.Join(n.agree(ctx, b), fleetdb.New(b.DB).NoticeDelete(ctx, workspaceID, old.Key))
			})
		case old.ItemID == "" && (n.patience == 0 || now.Sub(old.Since) >= n.patience):
			err = s.file(ctx, workspaceID, n)
		}
		if err != nil {
			return fmt.Errorf("follow up a notice: %w", err)
		}
	}
	for key, n := range wanted {
		if err = q.NoticePut(ctx, workspaceID, key, ""); err == nil && n.patience == 0 {
			err = s.file(ctx, workspaceID, n)
		}
		if err != nil {
			return fmt.Errorf("begin a notice: %w", err)
		}
	}
	return nil
}

// wanted gives the notices that should stand, and the time.
func (s *Service) wanted(ctx context.Context, workspaceID string) (notices, time.Time, error) {
	waiting, err := s.Errands.Sweep(ctx, workspaceID)
	if err != nil {
		return nil, time.Time{}, err
	}
	queue, err := s.Queue.Read(ctx, s.Pool, workspaceID, time.Now())
	if err != nil {
		return nil, time.Time{}, err
	}
	for _, line := range queue.Lines {
		waiting = append(waiting, line.Need)
	}
	edits, err := agreed.Waiting(ctx, s.Pool, workspaceID)
	if err != nil {
		return nil, time.Time{}, err
	}
	projects, err := project.Setups(ctx, s.Pool, workspaceID)
	return noticesOf(queue.Fleet, waiting, projects).edits(edits), queue.Fleet.Now, err
}

func (s *Service) file(ctx context.Context, workspaceID string, n notice) (err error) {
	var filed api.Filed
	if n.agree == nil {
		filed, err = s.Inbox.Notify(ctx, workspaceID, n.NewItem)
	} else {
		filed, err = s.Inbox.Ask(ctx, workspaceID, n.NewItem, n.guard)
	}
	if err != nil {
		return err
	}
	return fleetdb.New(s.Pool).NoticePut(ctx, workspaceID, n.Key, filed.ID)
}

// lift ends a hold because a person said to go on. A capped day is then counted afresh.
func lift(hold roster.Hold) change {
	return func(ctx context.Context, b *ledger.Batch) error {
		q := fleetdb.New(b.DB)
		err := hold.Lift(ctx, q, b.WorkspaceID)
		if hold.Kind == roster.DayCap {
			err = errors.Join(err, q.FleetCountAfresh(ctx, b.Now, b.WorkspaceID))
		}
		return err
	}
}
