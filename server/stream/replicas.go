package stream

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/db/streamdb"
)

const (
	pollEvery   = 2 * time.Second
	relistenGap = time.Second
)

// Run follows the other replicas until ctx ends, and then ends every stream and long poll.
func (h *Hub) Run(ctx context.Context) {
	stop := context.AfterFunc(ctx, h.close)
	defer stop()
	var announcing sync.WaitGroup
	defer announcing.Wait()
	announcing.Go(func() { h.keepAnnouncing(ctx) })
	for ctx.Err() == nil {
		err := h.listen(ctx)
		if ctx.Err() == nil {
			h.log.Warn("Lost the connection that hears other replicas; polling until it is back", "error", err)
			_ = h.poll(ctx) // the warning covers it
		}
		select {
		case <-ctx.Done():
		case <-time.After(relistenGap):
		}
	}
	h.close()
}

// listen hears notices on a connection of its own, until that fails. Between
// them it polls, which covers any notice that was missed.
func (h *Hub) listen(ctx context.Context) error {
	conn, err := pgx.ConnectConfig(ctx, h.pool.Config().ConnConfig)
	if err != nil {
		return fmt.Errorf("connect: %w", err)
	}
	defer conn.Close(context.WithoutCancel(ctx))
	for {
		// Repeating LISTEN changes nothing, and finds a connection that has died silently.
		period, cancel := context.WithTimeout(ctx, pollEvery)
		if _, err = conn.Exec(period, "LISTEN "+changeChannel+"; LISTEN "+signalChannel); err == nil {
			err = h.poll(ctx)
		}
		if err == nil {
			err = h.hear(period, conn)
		}
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) || conn.IsClosed() {
			return err
		}
	}
}

// hear passes notices on until ctx ends or the connection fails.
func (h *Hub) hear(ctx context.Context, conn *pgx.Conn) error {
	for {
		notification, err := conn.WaitForNotification(ctx)
		if notification == nil {
			return fmt.Errorf("wait for a notice: %w", err)
		}
		if notification.Channel == signalChannel {
			h.hearSignal(notification.Payload)
			continue
		}
		notice, err := parseNotice(notification.Payload)
		if f := h.feed(notice.workspaceID); err == nil && f != nil && notice.replica != h.replica {
			h.reach(f, notice.seq)
		}
	}
}

// poll drops the feeds that nobody watches, and brings the rest up to their heads.
func (h *Hub) poll(ctx context.Context) error {
	h.mu.Lock()
	maps.DeleteFunc(h.feeds, func(_ string, f *feed) bool { return f.abandoned() })
	watched := slices.Collect(maps.Keys(h.feeds))
	h.mu.Unlock()
	if watched == nil {
		return nil
	}
	heads, err := streamdb.New(h.pool).HeadList(ctx, watched)
	if err != nil {
		return fmt.Errorf("read the heads: %w", err)
	}
	for _, head := range heads {
		if f := h.feed(head.WorkspaceID); f != nil {
			h.reach(f, head.Seq)
		}
	}
	return nil
}
