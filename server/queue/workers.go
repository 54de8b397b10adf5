package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/roster"
	"github.com/intray/intray/server/stream"
)

const refreshTimeout = 10 * time.Second

// Workers lists the workers that have called in.
func (s *Service) Workers(ctx context.Context, who auth.Principal) (api.Workers, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Workers{}, err
	}
	fleet, err := roster.Read(ctx, s.Pool, who.WorkspaceID)
	if err != nil {
		return api.Workers{}, err
	}
	running, err := fleetdb.New(s.Pool).SessionListRunning(ctx, who.WorkspaceID)
	if err != nil {
		return api.Workers{}, fmt.Errorf("list the running sessions: %w", err)
	}
	busy := map[string]int{}
	for _, session := range running {
		busy[session.WorkerID]++
	}
	workers := make([]api.Worker, len(fleet.Workers))
	for i, w := range fleet.Workers {
		w.Online, w.Running, w.Tripped = fleet.Online(w), busy[w.ID], fleet.Tripped(w)
		for i := range w.Status.Accounts {
			account := &w.Status.Accounts[i]
			account.RestUntil = fleet.RestUntil(*account)
			// Whoever knows an account's id can have a worker of their own rest it.
			if !who.IsPerson() || w.Owner != who.PersonID && !access.May(who, access.Oversee) {
				account.ID = ""
			}
		}
		for i := range w.Status.Unreachable {
			w.Status.Unreachable[i].Repo = "" // it may hold a password
		}
		workers[i] = w.Worker
	}
	return api.Workers{Workers: workers, Connectors: fleet.Asking()}, nil
}

// Change writes to a workspace's holds, caps or workers, in order with its
// claims. Waiting claims and heartbeats then look again, on every replica.
func (s *Service) Change(ctx context.Context, who auth.Principal, write func(context.Context, *ledger.Batch) error) error {
	_, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[struct{}]{
		Repeatable: true,
		Decide: func(b *ledger.Batch) (struct{}, error) {
			b.Effect(func(ctx context.Context) error {
				return errors.Join(write(ctx, b), fleetdb.New(b.DB).FleetAdvance(ctx, b.WorkspaceID))
			})
			return struct{}{}, nil
		},
	})
	if err != nil {
		return err
	}
	s.wake(ctx, who.WorkspaceID, stream.TopicQueue)
	s.Announce(who.WorkspaceID, "")
	running, _ := fleetdb.New(s.Pool).SessionListRunning(ctx, who.WorkspaceID) // if this fails, each learns at its next heartbeat
	for _, session := range running {
		s.wake(ctx, who.WorkspaceID, session.ItemID)
	}
	return nil
}

// Refresh follows a write to the fleet outside the ledger. Every replica reads it again, and waiting claims look again.
func (s *Service) Refresh(ctx context.Context, workspaceID string) error {
	return s.refresh(ctx, workspaceID, stream.TopicQueue)
}

// RefreshWorker is Refresh for a write to a worker's own row, which wakes no other's claim.
func (s *Service) RefreshWorker(ctx context.Context, worker auth.Principal) error {
	return s.refresh(ctx, worker.WorkspaceID, worker.ID)
}

func (s *Service) refresh(ctx context.Context, workspaceID, topic string) error {
	// The write is done, so this must follow even if the caller has gone.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), refreshTimeout)
	defer cancel()
	if err := fleetdb.New(s.Pool).FleetAdvance(ctx, workspaceID); err != nil {
		return fmt.Errorf("raise the fleet's version: %w", err)
	}
	s.wake(ctx, workspaceID, topic)
	s.Announce(workspaceID, "")
	return nil
}

func (s *Service) wake(ctx context.Context, workspaceID, topic string) {
	_ = s.Hub.Wake(ctx, workspaceID, topic) // a long poll that misses it soon looks again by itself
}
