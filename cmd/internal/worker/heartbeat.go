package worker

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/intray/intray/server/api"
)

const (
	// minPatience is the least time that a heartbeat gets, however short the lease.
	minPatience = 5 * time.Second
	// maxSeen is the most answers that a heartbeat may name.
	maxSeen = 1000
)

// heartbeat renews the lease and passes on the server's news, until ctx ends or
// the session is no longer ours.
func (s *session) heartbeat(ctx context.Context) {
	s.leases.Store(s.lease, true)
	defer s.leases.Delete(s.lease)
	// A renewal counts from its sending, so two waits have to fit well in a lease.
	interval := s.lease.length / 3
	var reported *api.Usage
	for {
		sent := time.Now()
		beat := api.Heartbeat{Retake: true, Seen: *s.seen.Load(), Usage: s.usage.Load()}
		if beat.Usage == reported {
			beat.Wait = int(min(interval, time.Minute).Seconds())
		}
		news, err := s.beat(ctx, beat)
		switch {
		case s.haltIfOutdated(err):
			return
		case api.StatusOf(err) == http.StatusUnauthorized:
			s.haltIfRevoked(err)
			return
		case api.Final(err):
			s.end(errFenced)
			return
		case err == nil:
			s.lease.renew(sent)
			s.hear(news)
			reported = beat.Usage
		}
		if !sleep(ctx, min(interval, time.Second)-time.Since(sent)) {
			return
		}
	}
}

// beat stops waiting for news once there is more usage, which may have passed a cap.
func (s *session) beat(ctx context.Context, beat api.Heartbeat) (api.News, error) {
	ctx, cancel := context.WithTimeout(ctx, max(s.lease.length/2, minPatience))
	defer cancel()
	go func() {
		for beat.Wait > 0 && sleep(ctx, time.Second/4) {
			if s.usage.Load() != beat.Usage {
				cancel()
			}
		}
	}()
	return s.server.Heartbeat(ctx, s.claim.ID, beat)
}

func (s *session) hear(news api.News) {
	if ending := endingIn(news); ending != nil {
		s.end(ending)
	} else if len(news.Answers) > 0 {
		offer(s.heard, news.Answers) // the server sends them until they are seen
	}
}

func endingIn(news api.News) error {
	switch {
	case news.Stop:
		return errStopped
	case news.Release != "":
		return release(news.Release)
	}
	return nil
}

// relay tells the agent of new answers, once the files that came with them are
// here. They are not reported as delivered: only fetching the brief does that.
func (s *session) relay(ctx context.Context, files *attachments, answered chan struct{}) {
	for {
		select {
		case <-ctx.Done():
			return
		case answers := <-s.heard:
			seen := slices.Clone(*s.seen.Load())
			answers = slices.DeleteFunc(answers, func(answer api.Answer) bool { return slices.Contains(seen, answer.ID) })
			if len(answers) == 0 || len(seen)+len(answers) > maxSeen {
				continue
			}
			for _, answer := range answers {
				seen, files.named = append(seen, answer.ID), append(files.named, answer.Text)
			}
			s.fetchAttachments(ctx, files)
			offer(answered, struct{}{})
			s.seen.Store(&seen)
		}
	}
}

// offer sends a value unless one is waiting already.
func offer[T any](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}
