// Package ledger is the one write path. It drains the commands that wait for a
// workspace and runs them in one transaction, under the lock of that
// workspace's head row: load, decide in order, write, commit, reply.
//
// The lock orders a workspace's writers across replicas, so the rules are
// ordinary sequential code and the sequence has no gaps. Taking it once per
// batch is also where the speed comes from.
package ledger

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/db"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

const (
	maxBatch      = 256
	maxBatchBytes = 8 << 20
	maxWaiting    = 10_000 // commands for one workspace
	batchTimeout  = 20 * time.Second
)

// Listener is told of a workspace's events once they are committed, in order. It must not block.
type Listener func(workspaceID string, events []item.Event)

// Ledger runs commands.
type Ledger struct {
	// Committed, if set before any command runs, is shown each batch that was written, and how long that took. It must not block.
	Committed func(*Batch, time.Duration)

	pool   *pgxpool.Pool
	log    *slog.Logger
	listen Listener

	watchers []func(context.Context, *Batch) error

	mu sync.Mutex
	// A workspace is in waiting for as long as a goroutine is draining it.
	waiting map[string][]*job
}

// New makes a Ledger.
func New(pool *pgxpool.Pool, log *slog.Logger, listen Listener) *Ledger {
	return &Ledger{pool: pool, log: log, listen: listen, waiting: map[string][]*job{}}
}

// Watch shows a feature every batch that has changed items, before it is written, so
// that it can read and register effects. Only workspaces whose head is marked as
// watched are shown, so the rest pay nothing. Call it before any command runs.
func (l *Ledger) Watch(watch func(context.Context, *Batch) error) {
	l.watchers = append(l.watchers, watch)
}

func (l *Ledger) submit(workspaceID string, j *job) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	jobs, draining := l.waiting[workspaceID]
	if len(jobs) >= maxWaiting {
		return api.Refuse(http.StatusTooManyRequests, "%d writes are waiting for this workspace, which is the limit. Try again shortly.", maxWaiting)
	}
	l.waiting[workspaceID] = append(jobs, j)
	if !draining {
		go l.drain(workspaceID)
	}
	return nil
}

// drain runs batches until none is waiting. Each workspace has its own, so a slow one delays no other.
func (l *Ledger) drain(workspaceID string) {
	for jobs := l.take(workspaceID); len(jobs) > 0; jobs = l.take(workspaceID) {
		l.run(workspaceID, jobs)
	}
}

func (l *Ledger) take(workspaceID string) []*job {
	l.mu.Lock()
	defer l.mu.Unlock()
	jobs := l.waiting[workspaceID]
	if len(jobs) == 0 {
		delete(l.waiting, workspaceID)
		return nil
	}
	count, size := 0, 0
	for count < min(len(jobs), maxBatch) && size < maxBatchBytes {
		size += jobs[count].size
		count++
	}
	l.waiting[workspaceID] = append([]*job(nil), jobs[count:]...)
	return jobs[:count]
}

// run commits a batch and then replies. If one command's data spoils the
// batch, each is run again alone, so that none fails its neighbours.
func (l *Ledger) run(workspaceID string, jobs []*job) {
	ctx, cancel := context.WithTimeout(context.Background(), batchTimeout)
	defer cancel()
	events, err := l.transact(ctx, workspaceID, jobs)
	if err != nil && !db.Unavailable(err) && api.StatusOf(err) == 0 && len(jobs) > 1 {
		l.log.Warn("A batch failed; running its commands singly", "error", err)
		for i := range jobs {
			l.run(workspaceID, jobs[i:i+1])
		}
		return
	}
	if len(events) > 0 {
		l.listen(workspaceID, events)
	}
	var heldOver []*job
	for _, j := range jobs {
		if j.err = cmp.Or(err, j.err); errors.Is(j.err, errBatchFull) {
			heldOver = append(heldOver, j)
		} else {
			close(j.done)
		}
	}
	if heldOver != nil {
		l.run(workspaceID, heldOver)
	}
}
