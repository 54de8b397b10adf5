package queue

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/db/queuedb"
	"github.com/intray/intray/server/ledger"
)

// Run requeues the sessions whose leases have lapsed, until ctx ends.
//
// While this replica can't reach the database, workers can't renew through it.
// So it lapses nothing until it has had contact, unbroken, for a whole lease.
func (s *Service) Run(ctx context.Context) {
	period := min(s.Lease/8, time.Second)
	var contactSince, lastContact time.Time
	for tick := time.Tick(period); ; {
		lapsed, err := queuedb.New(s.Pool).SessionListLapsed(ctx, s.Lease.Milliseconds())
		// The wall clock, since the monotonic one stands still while a machine sleeps.
		now := time.Now().Round(0)
		if err != nil || now.Sub(lastContact) > max(s.Lease/2, time.Second) {
			contactSince = now
		}
		lastContact = now
		if now.Sub(contactSince) >= s.Lease {
			err = s.lapseAll(ctx, lapsed)
		}
		if err != nil && ctx.Err() == nil {
			s.Logger.Warn("Could not check leases", "error", err)
		}
		s.presence.forget(now)
		s.Rosters.Forget()
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// lapseAll sends the commands together, so that they share batches.
func (s *Service) lapseAll(ctx context.Context, lapsed []queuedb.SessionListLapsedRow) error {
	var all errgroup.Group
	for _, session := range lapsed {
		all.Go(func() error { return s.lapse(ctx, session) })
	}
	return all.Wait()
}

func (s *Service) lapse(ctx context.Context, session queuedb.SessionListLapsedRow) error {
	var logged []bool // empty if the session has been renewed since
	_, err := ledger.Do(ctx, s.Ledger, ledger.Server(session.WorkspaceID), ledger.Command[struct{}]{
		Items: []string{session.ItemID},
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			logged, err = queuedb.New(b.DB).SessionLockLapsed(ctx, b.WorkspaceID, session.ItemID, session.Epoch, b.Now.Add(-s.Lease))
			return err
		},
		Decide: func(b *ledger.Batch) (struct{}, error) {
			if len(logged) > 0 {
				b.Lapse(session.ItemID, session.Epoch, logged[0])
			}
			return struct{}{}, nil
		},
	})
	if err != nil {
		return fmt.Errorf("lapse a session: %w", err)
	}
	return nil
}
