package fleet

import (
	"context"
	"sync"
	"time"

	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/server/api"
)

const (
	signalGap  = 500 * time.Millisecond // the least time between two signals about one thing
	sweepGap   = 250 * time.Millisecond
	sweepEvery = 5 * time.Second
)

// activity is a task whose log or usage has grown, or with no task, a fleet that has changed.
type activity struct{ workspaceID, task string }

// Announce tells browsers of activity soon, and once however often it is called
// meanwhile. With no task, it also has the workspace swept.
func (s *Service) Announce(workspaceID, task string) {
	s.signals.add(activity{workspaceID, task})
	if task == "" {
		s.sweeps.add(workspaceID)
	}
}

// Run sends signals and sweeps workspaces, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	var loops sync.WaitGroup
	defer loops.Wait()
	loops.Go(func() {
		s.signals.work(ctx, signalGap, func(a activity) {
			s.warn(ctx, s.Hub.Signal(ctx, a.workspaceID, "", api.ActivityEvent, api.Signal{Item: a.task}))
		})
	})
	loops.Go(func() {
		s.sweeps.work(ctx, sweepGap, func(workspaceID string) { s.warn(ctx, s.Sweep(ctx, workspaceID)) })
	})
	for tick := time.Tick(sweepEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		busy, err := fleetdb.New(s.Pool).FleetListBusy(ctx)
		s.warn(ctx, err)
		for _, workspaceID := range busy {
			s.sweeps.add(workspaceID)
		}
	}
}

func (s *Service) warn(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		s.Logger.Warn("Could not check on the workers", "error", err)
	}
}

// backlog is a set of things to attend to.
type backlog[Key comparable] struct {
	mu   sync.Mutex
	keys map[Key]bool
}

func (b *backlog[Key]) add(key Key) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.keys == nil {
		b.keys = map[Key]bool{}
	}
	b.keys[key] = true
}

// work empties the set at intervals, until ctx ends.
func (b *backlog[Key]) work(ctx context.Context, gap time.Duration, attend func(Key)) {
	for tick := time.Tick(gap); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		b.mu.Lock()
		keys := b.keys
		b.keys = nil
		b.mu.Unlock()
		for key := range keys {
			attend(key)
		}
	}
}
