package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/intray/intray/server/api"
)

const (
	wakeSamples = 300
	idleGap     = 10 * time.Millisecond // lets the claim reach the server and start waiting
)

// claimRow times the draining of a queue.
func claimRow(ctx context.Context, s *server) ([]result, error) {
	if _, err := fileTasks(ctx, s.owner, items); err != nil {
		return nil, err
	}
	start := time.Now()
	if err := runSessions(ctx, s, items); err != nil {
		return nil, err
	}
	return []result{{work: "Claim and finish a session", perSecond: rate(items, start)}}, checkLanes(ctx, s, api.Counts{Inbox: items})
}

// runSessions claims and finishes n of the queued sessions.
func runSessions(ctx context.Context, s *server, n int) error {
	var tickets atomic.Int64
	return inParallel(ctx, s.worker, func(_ int, c *conn) error {
		for tickets.Add(1) <= int64(n) {
			session, err := claim(c)
			if err == nil {
				err = finish(c, session)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// backlogRow times one worker's claim, from a short queue and from a long one.
func backlogRow(ctx context.Context, s *server) ([]result, error) {
	const short, long = 100, 100_000
	worker, err := dial(ctx, s.worker)
	if err != nil {
		return nil, err
	}
	defer worker.Close()
	var took []time.Duration
	for _, more := range []int{short, long - short} {
		if _, err := fileTasks(ctx, s.owner, more); err != nil {
			return nil, err
		}
		if err := s.settle(ctx); err != nil {
			return nil, err
		}
		claimed, err := median(wakeSamples, func() (time.Duration, error) {
			start := time.Now()
			session, err := claim(worker)
			took := time.Since(start)
			_, refill := s.owner.File(ctx, api.NewItem{Title: "Keep the queue as long"})
			return took, errors.Join(err, finish(worker, session), refill)
		})
		if err != nil {
			return nil, err
		}
		took = append(took, claimed)
	}
	results := []result{{work: "A claim with 100 and 100,000 queued", small: took[0], took: took[1]}}
	return results, checkLanes(ctx, s, api.Counts{Inbox: 2 * wakeSamples, Working: long})
}

// wakeRow times a task from the start of its filing to the reply to a waiting claim.
func wakeRow(ctx context.Context, s *server) ([]result, error) {
	filer, err := dial(ctx, s.owner)
	if err != nil {
		return nil, err
	}
	defer filer.Close()
	worker, err := dial(ctx, s.worker)
	if err != nil {
		return nil, err
	}
	defer worker.Close()

	took, err := median(wakeSamples, func() (time.Duration, error) {
		var filedAt time.Time
		filed := make(chan error, 1)
		time.AfterFunc(idleGap, func() {
			filedAt = time.Now()
			_, err := filer.call(http.MethodPost, "/items", `{"title":"Wake a worker"}`)
			filed <- err
		})
		session, err := claim(worker)
		claimedAt := time.Now()
		if err := errors.Join(<-filed, err); err != nil {
			return 0, err
		}
		return claimedAt.Sub(filedAt), finish(worker, session)
	})
	if err != nil {
		return nil, err
	}
	return []result{{work: "Filed to claimed, idle, median", took: took}}, checkLanes(ctx, s, api.Counts{Inbox: wakeSamples})
}

func claim(c *conn) (session string, err error) {
	reply, err := c.call(http.MethodPost, "/sessions/claim", `{"runtimes":["claude"],"wait":10}`)
	if session = firstID(reply); err == nil && session == "" {
		err = errors.New("a claim came back empty while a task was queued")
	}
	return session, err
}

func finish(c *conn, session string) error {
	_, err := c.call(http.MethodPost, "/sessions/"+session+"/finish", `{"outcome":"done","result":"The import now accepts a byte order mark."}`)
	return err
}

// checkLanes counts the lanes after a crash. A task claimed twice would leave another queued.
func checkLanes(ctx context.Context, s *server, want api.Counts) error {
	if err := s.crash(ctx); err != nil {
		return err
	}
	counts, err := s.owner.Counts(ctx, api.CountQuery{Scope: api.ScopeTeam})
	if err == nil && counts != want {
		return fmt.Errorf("the lanes hold %+v, not %+v", counts, want)
	}
	return err
}
