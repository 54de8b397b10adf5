package inbox

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/db/inboxdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/settings"
)

const (
	sweepEvery    = time.Second
	escalateEvery = 15 // sweeps; that one looks at every workspace
)

// Run sweeps until ctx ends. Every replica does, and the rules make a repeat harmless.
func (s *Service) Run(ctx context.Context) {
	for n, tick := 0, time.Tick(sweepEvery); ; n++ {
		if err := s.Sweep(ctx, n%escalateEvery == 0); err != nil && ctx.Err() == nil {
			s.Log.Warn("Could not sweep the inboxes", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// Sweep starts the tasks whose time has come and hands the team the items of
// those who have left. With escalate, it also hands it the asks that have waited too long.
func (s *Service) Sweep(ctx context.Context, escalate bool) error {
	q := inboxdb.New(s.Pool)
	due, err := q.ItemListDue(ctx, settings.EscalateMinutes, escalate)
	departures, listing := q.DepartureList(ctx)
	if err := errors.Join(err, listing); err != nil {
		return fmt.Errorf("list what is due: %w", err)
	}
	var all errgroup.Group // at once, so that they share batches
	for _, it := range due {
		all.Go(func() error {
			return s.each(ctx, it.WorkspaceID, []string{it.ID}, func(b *ledger.Batch, id string) {
				b.Tick(id, time.Duration(it.EscalateMinutes)*time.Minute)
			})
		})
	}
	for _, departure := range departures {
		all.Go(func() error { return s.handOver(ctx, departure.WorkspaceID, departure.PersonID) })
	}
	return all.Wait()
}

func (s *Service) handOver(ctx context.Context, workspaceID, personID string) error {
	q := inboxdb.New(s.Pool)
	ids, err := q.ItemListOf(ctx, workspaceID, personID)
	if err != nil {
		return fmt.Errorf("list the items of somebody who left: %w", err)
	}
	for some := range slices.Chunk(ids, api.MaxPage) {
		if err := s.each(ctx, workspaceID, some, func(b *ledger.Batch, id string) { b.HandOver(id) }); err != nil {
			return err
		}
	}
	return q.DepartureDelete(ctx, workspaceID, personID)
}

// each applies one of the server's own rules to some items.
func (s *Service) each(ctx context.Context, workspaceID string, ids []string, rule func(*ledger.Batch, string)) error {
	server := ledger.Server(workspaceID)
	_, err := ledger.Do(ctx, s.Ledger, server, ledger.Command[struct{}]{
		Items:   ids,
		Prepare: func(ctx context.Context, b *ledger.Batch) error { return loadPeople(ctx, b, server, ids...) },
		Decide: func(b *ledger.Batch) (struct{}, error) {
			for _, id := range ids {
				rule(b, id)
			}
			return struct{}{}, nil
		},
	})
	if api.StatusOf(err) == http.StatusNotFound {
		return nil // the workspace has been purged
	}
	return err
}
