// Package health watches whether the database answers. One that is down refuses
// at once, and requests fail by themselves. One that is frozen or cut off says
// nothing, so the requests that wait for it have to be ended.
package health

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// DefaultTimeout is how long the database may be silent.
const DefaultTimeout = 10 * time.Second

const probeEvery = time.Second

// Watch is one replica's view of the database.
type Watch struct {
	pool    *pgxpool.Pool
	log     *slog.Logger
	timeout time.Duration
	spell   atomic.Pointer[spell]
}

// spell is a time without a stall.
type spell struct {
	ctx context.Context
	end context.CancelFunc
}

// New makes a Watch that takes the database to be well.
func New(pool *pgxpool.Pool, log *slog.Logger, timeout time.Duration) *Watch {
	w := &Watch{pool: pool, log: log, timeout: timeout}
	w.beginSpell()
	return w
}

func (w *Watch) beginSpell() {
	next := new(spell)
	next.ctx, next.end = context.WithCancel(context.Background())
	w.spell.Store(next)
}

// Bind gives a context that ends when the database stalls, or has ended if it is stalled now.
func (w *Watch) Bind(ctx context.Context) (bound context.Context, release func()) {
	bound, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(w.spell.Load().ctx, cancel)
	return bound, func() {
		stop()
		cancel()
	}
}

// Run probes the database until ctx ends.
func (w *Watch) Run(ctx context.Context) {
	for down := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(probeEvery):
		}
		stalled, err := w.probe(ctx)
		if ctx.Err() != nil {
			return
		}
		if current := w.spell.Load(); stalled {
			current.end()
		} else if current.ctx.Err() != nil {
			w.beginSpell()
		}
		switch {
		case err != nil && !down:
			w.log.Error("The database does not answer; requests get 503 until it does", "error", err)
			w.pool.Reset() // or each dead connection would fail a request after the database is back
		case err == nil && down:
			w.log.Info("The database is back")
		}
		down = err != nil
	}
}

// probe falls back on a connection of its own, since a pool may only be busy.
func (w *Watch) probe(ctx context.Context) (stalled bool, err error) {
	pooled, cancel := context.WithTimeout(ctx, w.timeout/2)
	defer cancel()
	if w.pool.Ping(pooled) == nil {
		return false, nil
	}
	direct, cancel := context.WithTimeout(ctx, w.timeout/2)
	defer cancel()
	conn, err := pgconn.ConnectConfig(direct, &w.pool.Config().ConnConfig.Config)
	if err != nil {
		return errors.Is(err, context.DeadlineExceeded) || pgconn.Timeout(err), err
	}
	return false, conn.Close(direct)
}
