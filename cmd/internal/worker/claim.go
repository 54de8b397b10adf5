package worker

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/intray/intray/server/api"
)

const (
	// busyWait is the seconds that a claim waits beside a running session. It is less than a lease,
	// so that the claim of a machine that has gone to sleep is not given that session's task again.
	busyWait = 10
	// Workspaces that share the slots wait for sharedWait, to take turns at a free one.
	sharedWait = 1
	// claimPace keeps a server that answers at once from being called in a tight loop.
	claimPace = time.Second
	// claimGrace is how long a claim outlasts a shutdown. The server ends it on
	// hearing that the worker is leaving, unless it has just given it a session.
	claimGrace = 2 * time.Second
	// touchPoll paces the wait for sessions that are out of touch.
	touchPoll = 20 * time.Millisecond
)

// claim waits for a slot and a session. The caller frees the slot.
func (w *worker) claim(ctx context.Context) (*api.Claim, error) {
	for ctx.Err() == nil {
		select {
		case w.slots <- struct{}{}:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		began := time.Now()
		claim, err := w.tryClaim(ctx)
		if claim != nil {
			return claim, nil
		}
		<-w.slots
		if err != nil && (api.Final(err) || ctx.Err() != nil) {
			return nil, fmt.Errorf("claim work: %w", err)
		}
		sleep(ctx, claimPace-time.Since(began))
	}
	return nil, context.Cause(ctx)
}

func (w *worker) tryClaim(ctx context.Context) (claim *api.Claim, err error) {
	// The same key and request go out until the outcome is known, so that a claim
	// whose reply was lost is handed over again.
	server, request := w.server.Once(uuid.NewString()), w.offer()
	claiming, cancel := outlasting(ctx, claimGrace)
	defer cancel()
	err = w.persist(claiming, "claim work", func() (err error) {
		for w.outOfTouch() && sleep(ctx, touchPoll) {
			continue
		}
		if ctx.Err() != nil && w.outOfTouch() {
			return nil
		}
		claim, err = server.Claim(claiming, request)
		if len(w.MoreTokens) > 0 && api.StatusOf(err) == http.StatusLocked {
			return nil // an archived workspace must not keep the slot from the others
		}
		return err
	})
	return claim, err
}

// outOfTouch reports whether the server may have given up a session that a
// heartbeat or a finish would still save. After an outage, a claim must not
// overtake those: it would take the same task and fence that session.
func (w *worker) outOfTouch() bool {
	for key := range w.leases.Range {
		if held, ok := key.(*lease); ok && held.lapsed() {
			return true
		}
	}
	return w.undelivered.Load() > 0
}

func (w *worker) offer() api.ClaimRequest {
	request := api.ClaimRequest{Runtimes: []string{}, Wait: api.ClaimWait, Lands: true} // not nil, which would mean claude
	runtimes, _ := w.abilities()
	for _, runtime := range runtimes {
		request.Runtimes = append(request.Runtimes, runtime.Name)
	}
	if len(w.MoreTokens) > 0 {
		request.Wait = sharedWait
	} else if len(w.slots) > 1 { // one is this claim's
		request.Wait = busyWait
	}
	return request
}
