package worker

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"
)

const defaultLease = 30 * time.Second

// lease is the worker's view of its hold on a session.
type lease struct {
	length  time.Duration
	renewed atomic.Pointer[time.Time] // when the last good heartbeat was sent
	broken  atomic.Bool               // it has lapsed at some time
}

func newLease(milliseconds int64) *lease {
	l := &lease{length: cmp.Or(time.Duration(max(milliseconds, 0))*time.Millisecond, defaultLease)}
	l.renewed.Store(new(time.Now()))
	return l
}

// lapsed asks both clocks: the monotonic one stands still while a laptop
// sleeps, and the wall clock can be set back.
func (l *lease) lapsed() bool {
	now, renewed := time.Now(), *l.renewed.Load()
	return max(now.Sub(renewed), now.Round(0).Sub(renewed.Round(0))) > l.length
}

func (l *lease) renew(sent time.Time) {
	l.broken.Store(l.everLapsed())
	l.renewed.Store(&sent)
}

func (l *lease) everLapsed() bool { return l.broken.Load() || l.lapsed() }

// watchLease keeps the agent suspended for as long as the lease has lapsed,
// since another worker may have the task by then.
func (s *session) watchLease(ctx context.Context) {
	for s.await(ctx, true) {
		s.note("The worker has lost touch with the server, so the agent is suspended.", s.tree.Suspend())
		if s.await(ctx, false) {
			s.note("The worker is back in touch, so the agent carries on.", s.tree.Resume())
		}
	}
}

// await waits for the lease to lapse, or to hold again. It reports false if ctx
// ended first. It polls, because no timer runs through a laptop's sleep.
func (s *session) await(ctx context.Context, lapsed bool) bool {
	for sleep(ctx, min(s.lease.length/10, time.Second/4)) {
		if s.lease.lapsed() == lapsed {
			return true
		}
	}
	return false
}
