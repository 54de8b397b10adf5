package queue

import (
	"context"
	"fmt"
	"slices"

	"github.com/intray/intray/db/queuedb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
)

// idle reports whether a claim can start to wait with no write and no turn in the ledger.
// A worker that has lately been noted is likely to find work, so is spared the query.
func (c *claimant) idle(ctx context.Context) (bool, error) {
	if c.presence.current(c.who.ID, c.runtimes) {
		return false, nil
	}
	peek, err := queuedb.New(c.Pool).QueuePeek(ctx, c.who.WorkspaceID, ledger.Key(ctx, c.who))
	if err != nil {
		return false, fmt.Errorf("look at the queue: %w", err)
	}
	if !peek.Empty {
		return false, nil
	}
	fleet, err := c.Rosters.At(ctx, c.Pool, c.who.WorkspaceID, peek.Version, peek.Now)
	c.fleet, c.first = fleet, fleet
	return c.vouched(), err
}

// vouched reports whether, at the last look, the worker's status said all that this claim does.
func (c *claimant) vouched() bool {
	w, _ := c.fleet.Worker(c.who.ID)
	return w.Reports && c.fleet.Online(w) && slices.Equal(w.Runtimes, c.runtimes)
}

// outdated reports whether the worker has left, or has reported other runtimes since the claim began.
func (c *claimant) outdated() bool {
	was, _ := c.first.Worker(c.who.ID)
	w, _ := c.fleet.Worker(c.who.ID)
	same := slices.EqualFunc(was.Status.Runtimes, w.Status.Runtimes, func(a, b api.Runtime) bool { return a.Name == b.Name })
	return w.Status.Leaving && !c.fleet.Online(w) || was.Reports && !same
}
