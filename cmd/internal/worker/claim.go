package worker

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/intray/intray/server/api"
)

const (
	// claimWait is the seconds that a claim waits for work, and so how soon the
	// server learns of a newly installed runtime.
	claimWait = 10
	// claimPace keeps a server that answers at once from being called in a tight loop.
	claimPace = time.Second
	// touchPoll paces the wait for sessions that are out of touch.
	touchPoll = 20 * time.Millisecond
)

// claim waits for a session.
func (w *worker) claim(ctx context.Context) (*api.Claim, error) {
	for ctx.Err() == nil {
		// The same key and request go out until the outcome is known, so that a claim
		// whose reply was lost is handed over again.
		server, request, began := w.server.Once(uuid.NewString()), w.offer(), time.Now()
		var claim *api.Claim
		err := w.persist(ctx, "claim work", func() (err error) {
			// After an outage, a claim must not overtake the heartbeat or finish that
			// would save a session: it would take the same task and fence that session.
			for w.outOfTouch.Load() > 0 {
				if !sleep(ctx, touchPoll) {
					break
				}
			}
			claim, err = server.Claim(ctx, request)
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("claim work: %w", err)
		}
		if claim != nil {
			return claim, nil
		}
		sleep(ctx, claimPace-time.Since(began))
	}
	return nil, context.Cause(ctx)
}

func (w *worker) offer() api.ClaimRequest {
	names := slices.AppendSeq([]string{}, maps.Keys(w.runtimes())) // not nil, which would mean claude
	slices.Sort(names)
	return api.ClaimRequest{Runtimes: names, Wait: claimWait}
}
