// Package stream tells those who wait that a workspace has changed: streams
// over SSE, and long polls. Changes made here arrive from the ledger in memory;
// those of other replicas are read back after a NOTIFY, or a slow poll.
package stream

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/streamdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

// readPage is how many changes are read from the ledger at a time.
const readPage = 500

// Hub holds a feed for each workspace that somebody here is watching.
type Hub struct {
	// Sent, if set before any stream opens, is told how long the oldest change in each frame took to be sent.
	Sent func(lag time.Duration)
	// Bind gives the context that a stream runs under. It may be replaced before any opens.
	Bind func(context.Context) (bound context.Context, release func())
	// Streams counts those that are open.
	Streams atomic.Int64

	pool    *pgxpool.Pool
	log     *slog.Logger
	replica string

	life  context.Context // ends when Run does
	close context.CancelFunc

	mu    sync.Mutex
	feeds map[string]*feed

	unannounced map[string]int64 // sequences by workspace
	toAnnounce  chan struct{}
}

// NewHub makes a replica's Hub.
func NewHub(pool *pgxpool.Pool, log *slog.Logger) *Hub {
	h := &Hub{pool: pool, log: log, replica: db.NewID(), feeds: map[string]*feed{}, unannounced: map[string]int64{}, toAnnounce: make(chan struct{}, 1)}
	h.Bind = func(ctx context.Context) (context.Context, func()) { return context.WithCancel(ctx) }
	h.life, h.close = context.WithCancel(context.Background())
	return h
}

// Publish is the ledger's Listener.
func (h *Hub) Publish(workspaceID string, events []item.Event) {
	head := events[len(events)-1].Seq
	if f := h.feed(workspaceID); f != nil {
		f.add(events)
		h.reach(f, head)
	}
	h.announce(workspaceID, head)
}

func (h *Hub) feed(workspaceID string) *feed {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.feeds[workspaceID]
}

// watch starts watching topics. Every change committed after it returns will
// wake the watch. The caller must close it.
func (h *Hub) watch(ctx context.Context, workspaceID string, ears *ears, topics ...string) (*watch, error) {
	h.mu.Lock()
	f := h.feeds[workspaceID]
	if f == nil {
		f = newFeed(workspaceID)
		h.feeds[workspaceID] = f
	}
	w, started := f.watch(topics, ears)
	h.mu.Unlock()
	if started {
		return w, nil
	}
	head, err := ledger.Head(ctx, h.pool, workspaceID)
	if err != nil {
		w.close()
		return nil, err
	}
	f.start(head)
	h.reach(f, head)
	return w, nil
}

// reach sees that a feed gets as far as seq, by reading the ledger if it is behind.
func (h *Hub) reach(f *feed, seq int64) {
	if !f.beginRead(seq) {
		return
	}
	go func() {
		for after, behind := f.nextRead(true); behind; {
			events, err := h.read(h.life, f.workspaceID, after, math.MaxInt64)
			if err != nil && h.life.Err() == nil {
				h.log.Warn("Could not read another replica's changes", "error", err) // the poll tries again
			}
			f.add(events)
			after, behind = f.nextRead(len(events) > 0)
		}
	}()
}

// read gives a page of the changes between two sequences, each with its item as it is now.
func (h *Hub) read(ctx context.Context, workspaceID string, after, through int64) ([]item.Event, error) {
	rows, err := streamdb.New(h.pool).ChangeList(ctx, workspaceID, after, min(through, after+readPage))
	if err != nil {
		return nil, fmt.Errorf("read changes: %w", err)
	}
	events := make([]item.Event, len(rows))
	for i, row := range rows {
		it, err := item.Decode(row.State)
		if err != nil {
			return nil, err
		}
		events[i] = item.Event{Seq: row.Seq, At: row.At, Type: api.EventType(row.Type), Item: it}
	}
	return events, nil
}
