package queue

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/queuedb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
)

const (
	touchEvery = 20 * time.Second // how often a worker's calls are written down
	onlineFor  = 3 * touchEvery
)

// Workers lists the workers that have called in.
func (s *Service) Workers(ctx context.Context, who auth.Principal) (api.Workers, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Workers{}, err
	}
	workers, err := s.workers(ctx, who.WorkspaceID)
	return api.Workers{Workers: workers}, err
}

func (s *Service) workers(ctx context.Context, workspaceID string) ([]api.Worker, error) {
	rows, err := queuedb.New(s.Pool).WorkerList(ctx, onlineFor.Milliseconds(), workspaceID)
	if err != nil {
		return nil, fmt.Errorf("list workers: %w", err)
	}
	workers := make([]api.Worker, len(rows))
	for i, row := range rows {
		workers[i] = api.Worker{ID: row.ID, Name: row.Name, Owner: row.Owner, Shared: row.Shared, Runtimes: row.Runtimes, Online: row.Online, SeenAt: row.SeenAt}
	}
	return workers, nil
}

// touch notes that a worker is online. Nil runtimes leave its list as it is.
func (s *Service) touch(ctx context.Context, worker auth.Principal, runtimes []string) error {
	if s.presence.current(worker.ID, runtimes) {
		return nil
	}
	if err := queuedb.New(s.Pool).WorkerTouch(ctx, worker.WorkspaceID, runtimes, worker.ID); err != nil {
		return fmt.Errorf("note a worker: %w", err)
	}
	s.presence.note(worker.ID, runtimes)
	return nil
}

// presence remembers what was lately written down of each worker.
type presence struct {
	mu   sync.Mutex
	last map[string]sighting
}

type sighting struct {
	at       time.Time
	runtimes []string
}

func (p *presence) current(worker string, runtimes []string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	last, seen := p.last[worker]
	return seen && (runtimes == nil || last.runtimes != nil && slices.Equal(last.runtimes, runtimes))
}

func (p *presence) note(worker string, runtimes []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.last == nil {
		p.last = map[string]sighting{}
	}
	p.last[worker] = sighting{time.Now(), runtimes}
}

// forget drops old sightings, so that each worker's next call is written down again.
func (p *presence) forget(now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.last, func(_ string, last sighting) bool { return now.Sub(last.at) > touchEvery*3/4 })
}
