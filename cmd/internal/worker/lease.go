package worker

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/intray/intray/server/api"
)

const (
	defaultLease = 30 * time.Second
	// minPatience is the least time that a heartbeat gets, however short the lease.
	minPatience = 5 * time.Second
	// maxSeen is the most answers that a heartbeat may name.
	maxSeen = 1000
)

// lease is the worker's view of its hold on a session.
type lease struct {
	length  time.Duration
	renewed atomic.Pointer[time.Time] // when the last good heartbeat was sent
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

// heartbeat renews the lease and passes on the server's news, until ctx ends or
// the session is no longer ours.
func (s *session) heartbeat(ctx context.Context) {
	// A renewal counts from its sending, so two waits have to fit well in a lease.
	interval := s.lease.length / 3
	beat := api.Heartbeat{Wait: int(min(interval, time.Minute).Seconds()), Retake: true}
	for {
		sent := time.Now()
		call, cancel := context.WithTimeout(ctx, max(s.lease.length/2, minPatience))
		news, err := s.server.Heartbeat(call, s.claim.ID, beat)
		cancel()
		switch {
		case api.StatusOf(err) == http.StatusUnauthorized:
			s.haltIfRevoked(err)
			return
		case api.Final(err):
			s.end(errFenced)
			return
		case err == nil:
			s.lease.renewed.Store(&sent)
			beat.Seen = s.hear(news, beat.Seen)
		}
		if !sleep(ctx, min(interval, time.Second)-time.Since(sent)) {
			return
		}
	}
}

// hear acts on news, and returns seen with the new answers added. They are not
// reported as delivered: only fetching the brief does that.
func (s *session) hear(news api.News, seen []string) []string {
	if news.Stop {
		s.end(errStopped)
	}
	for _, answer := range news.Answers {
		if !slices.Contains(seen, answer.ID) && len(seen) < maxSeen {
			seen = append(seen, answer.ID)
			select {
			case s.answered <- struct{}{}:
			default: // one signal stands for any number
			}
		}
	}
	return seen
}

// watchLease keeps the agent suspended for as long as the lease has lapsed,
// since another worker may have the task by then.
func (s *session) watchLease(ctx context.Context) {
	for s.await(ctx, true) {
		s.outOfTouch.Add(1)
		s.note("The worker has lost touch with the server, so the agent is suspended.", s.tree.Suspend())
		renewed := s.await(ctx, false)
		s.outOfTouch.Add(-1)
		if renewed {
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
