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
	var tickets atomic.Int64
	start := time.Now()
	err := inParallel(ctx, s.worker, func(_ int, c *conn) error {
		for tickets.Add(1) <= items {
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
	if err != nil {
		return nil, err
	}
	perSecond := items / time.Since(start).Seconds()
	return []result{{work: "Claim and finish a session", perSecond: perSecond}}, checkFinished(ctx, s, items)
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
	return []result{{work: "Filed to claimed, idle, median", median: took}}, checkFinished(ctx, s, wakeSamples)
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

// checkFinished expects n results in the inbox. A task claimed twice would leave another queued.
func checkFinished(ctx context.Context, s *server, n int64) error {
	if err := s.crash(ctx); err != nil {
		return err
	}
	counts, err := s.owner.Counts(ctx, api.CountQuery{Scope: api.ScopeTeam})
	if err == nil && counts != (api.Counts{Inbox: n}) {
		return fmt.Errorf("after %d finishes the lanes hold %+v", n, counts)
	}
	return err
}
