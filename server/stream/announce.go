package stream

import (
	"context"
	"fmt"
	"time"

	"github.com/intray/intray/db/streamdb"
)

const (
	changeChannel = "intray_changes"
	// announceGap is the least time between two NOTIFYs. A change after a quiet spell is announced at once.
	announceGap = 5 * time.Millisecond
)

// notice tells other replicas that a workspace has moved on.
type notice struct {
	replica, workspaceID string
	seq                  int64
}

func (n notice) String() string { return fmt.Sprintf("%s %s %d", n.replica, n.workspaceID, n.seq) }

func parseNotice(payload string) (n notice, err error) {
	_, err = fmt.Sscan(payload, &n.replica, &n.workspaceID, &n.seq)
	return n, err
}

// announce has the other replicas told of a workspace's sequence soon.
func (h *Hub) announce(workspaceID string, seq int64) {
	h.mu.Lock()
	h.unannounced[workspaceID] = seq
	h.mu.Unlock()
	select {
	case h.toAnnounce <- struct{}{}:
	default:
	}
}

// keepAnnouncing sends the notices until ctx ends. They don't travel with their
// batches, since PostgreSQL commits only one notifying transaction at a time,
// which would make all workspaces wait for each other's disk writes.
func (h *Hub) keepAnnouncing(ctx context.Context) {
	for ; ; time.Sleep(announceGap) {
		select {
		case <-ctx.Done():
			return
		case <-h.toAnnounce:
		}
		var payloads []string
		h.mu.Lock()
		for workspaceID, seq := range h.unannounced {
			payloads = append(payloads, notice{h.replica, workspaceID, seq}.String())
		}
		clear(h.unannounced)
		h.mu.Unlock()
		sending, cancel := context.WithTimeout(ctx, pollEvery)
		_ = streamdb.New(h.pool).Notify(sending, changeChannel, payloads) // the others' polls find what is missed
		cancel()
	}
}
