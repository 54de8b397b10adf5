package worker

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"gopkg.in/cenkalti/backoff.v1"

	"github.com/intray/intray/server/api"
)

const (
	firstRetry = 100 * time.Millisecond
	// maxRetry is well within a lease, so that a returning server hears from us in time.
	maxRetry = 3 * time.Second
	// maxFaults is how often a call may fail on a server that is otherwise well.
	maxFaults = 8
)

// persist repeats call until it succeeds, the server refuses it or ctx ends.
func (w *worker) persist(ctx context.Context, purpose string, call func() error) error {
	delay := backoff.NewExponentialBackOff()
	delay.InitialInterval, delay.MaxInterval, delay.MaxElapsedTime = firstRetry, maxRetry, 0
	delay.Reset()
	for tries := 1; ; tries++ {
		err := call()
		if err == nil || w.haltIfOutdated(err) || api.Final(err) {
			w.haltIfRevoked(err)
			return err
		}
		if ctx.Err() == nil && tries&(tries-1) == 0 { // at each power of two, so that an outage can't flood the log
			w.Log.Warn("can't "+purpose+"; trying again", "tries", tries, "error", err)
		}
		if !sleep(ctx, delay.NextBackOff()) {
			return context.Cause(ctx)
		}
	}
}

// insist is persist that also gives up on a call which keeps failing although
// the server is there. It still waits out an outage, and an archived workspace.
func (w *worker) insist(ctx context.Context, purpose string, call func() error) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	faults := 0
	return w.persist(ctx, purpose, func() error {
		err := call()
		if err == nil || api.Final(err) || api.StatusOf(err) == http.StatusLocked {
			return err
		}
		if _, outage := w.server.Me(ctx); outage != nil {
			faults = 0
		} else if faults++; faults == maxFaults {
			giveUp(err)
		}
		return err
	})
}

// untilRetaken makes a refusal with this status worth another try. A session
// that was lost while a laptop slept meets it until a heartbeat takes it back.
func untilRetaken(status int, err error) error {
	if api.StatusOf(err) == status {
		return notHeldError(err.Error())
	}
	return err
}

// notHeldError is such a refusal, without the status that would make it final.
type notHeldError string

func (e notHeldError) Error() string { return string(e) }

func (w *worker) haltIfRevoked(err error) {
	if api.StatusOf(err) == http.StatusUnauthorized {
		w.halt(fmt.Errorf("the server refused the worker's token; make a new worker token and start again: %w", err))
	}
}

// haltIfOutdated reports whether the server no longer speaks this worker's
// protocol. That refusal is not final, so the spool stays for the upgraded worker.
func (w *worker) haltIfOutdated(err error) bool {
	outdated := api.StatusOf(err) == http.StatusUpgradeRequired
	if outdated {
		w.halt(err)
	}
	return outdated
}

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err() == nil
}
