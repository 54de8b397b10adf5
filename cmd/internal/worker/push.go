package worker

import (
	"context"
	"sync"
	"time"

	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/server/api"
)

func (s *session) push(ctx context.Context, from *checkout.Store, commit, branch string) error {
	return s.underLease(ctx, func(ctx context.Context) error { return from.Push(ctx, s.claim.Project, commit, branch) })
}

// underLease changes something that the server can't fence. It first has the
// server confirm the session, and breaks off if the lease lapses. A stop that
// comes later is too late, so it leaves the change a while to end cleanly.
func (s *session) underLease(ctx context.Context, change func(context.Context) error) error {
	var news api.News
	var sent time.Time
	err := s.persist(ctx, "confirm a session", func() (err error) {
		sent = time.Now()
		news, err = s.beat(ctx, api.Heartbeat{Retake: true, Seen: *s.seen.Load()})
		return err
	})
	if api.Final(err) {
		err = errFenced
	} else if err == nil {
		err = endingIn(news)
	}
	if err != nil {
		s.end(err)
		return err
	}
	s.lease.renew(sent)

	changing, cancel := outlasting(ctx, farewell)
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer cancel()
	watcher.Go(func() { s.await(changing, true); cancel() })
	return change(changing)
}
