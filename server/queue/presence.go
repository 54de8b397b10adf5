package queue

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/fleetdb"
)

const (
	touchEvery = 20 * time.Second // how often a worker's calls are written down
	onlineFor  = 3 * touchEvery   // after the last of them, for a worker that sends no status
)

// touch notes that a worker is online. Nil runtimes leave its list as it is.
func (s *Service) touch(ctx context.Context, worker auth.Principal, runtimes []string) error {
	if s.presence.current(worker.ID, runtimes) {
		return nil
	}
	changed, err := fleetdb.New(s.Pool).WorkerTouch(ctx, worker.WorkspaceID, runtimes, onlineFor.Milliseconds(), worker.ID)
	if err != nil {
		return fmt.Errorf("note a worker: %w", err)
	}
	if slices.Contains(changed, true) {
		if err := s.RefreshWorker(ctx, worker); err != nil {
			return err
		}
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
