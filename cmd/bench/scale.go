package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/intray/intray/server/api"
)

const (
	scaleProjects = 5
	scaleClients  = 128 // larger batches fill the workspace sooner
)

// scaleRow times each feature through each door at 10,000 items, and again once the workspace is large.
func scaleRow(large int) row {
	return func(ctx context.Context, s *server) (results []result, err error) {
		for _, slug := range []string{"project-0", "project-1", "project-2", "project-3", "project-4", "empty"} {
			if _, err := s.owner.CreateProject(ctx, api.Project{Slug: slug}); err != nil {
				return nil, err
			}
		}
		for _, span := range [][2]int{{0, items}, {items, large}} {
			fmt.Fprintln(os.Stderr, "  at", span[1], "items")
			if err := fill(ctx, s, span[0], span[1]); err != nil {
				return nil, err
			}
			probes, err := newProbes(ctx, s, span[1])
			if err != nil {
				return nil, err
			}
			for i, p := range probes {
				took, err := p.time()
				if err != nil {
					return nil, fmt.Errorf("%s: %w", p.work, err)
				}
				if span[0] == 0 {
					results = append(results, result{work: p.work, small: took})
				}
				results[i].took = took
			}
		}
		return results, nil
	}
}

// fill adds items in equal parts to the four lanes, across projects and priorities, and runs one in a hundred.
func fill(ctx context.Context, s *server, from, to int) error {
	before, err := s.total(ctx)
	if err != nil {
		return err
	}
	priorities := []api.Priority{api.PriorityHigh, api.PriorityMedium, api.PriorityLow}
	err = asEach(ctx, slices.Repeat([]api.Client{s.agent, s.owner, s.owner, s.owner}, scaleClients/4), func(client int, c *conn) error {
		for i := from + client; i < to; i += scaleClients {
			item := fmt.Sprintf(`"title":"%s %d","body":"%s","project":"project-%d"`, sentence(i, 6), i, sentence(i, 20), i%scaleProjects)
			item += []string{"", fmt.Sprintf(`,"priority":"%s"`, priorities[i%len(priorities)]), `,"start":"later"`, `,"kind":"question"`}[client%4]
			reply, err := c.call(http.MethodPost, "/items", "{"+item+"}")
			if err == nil && client%4 == 3 {
				_, err = c.call(http.MethodPost, "/items/"+firstID(reply)+"/answers", `{"text":"`+sentence(i, 5)+`"}`)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err := cmp.Or(err, runSessions(ctx, s, (to-from)/100), s.settle(ctx)); err != nil {
		return err
	}
	after, err := s.total(ctx)
	if err == nil && after-before != to-from {
		return fmt.Errorf("%d items were filed, and the lanes grew by %d", to-from, after-before)
	}
	return err
}

func (s *server) total(ctx context.Context) (int, error) {
	counts, err := s.owner.Counts(ctx, api.CountQuery{Scope: api.ScopeTeam})
	return int(counts.Inbox + counts.Working + counts.Later + counts.Done), err
}

// A probe is one use of a feature through one door.
type probe struct {
	work string
	use  func() error
}

// time gives the median of as many uses as fit in a moment, after one to warm up.
func (p probe) time() (time.Duration, error) {
	const moment, fewest, most = 300 * time.Millisecond, 5, 200
	once := func() (time.Duration, error) {
		start := time.Now()
		err := p.use()
		return time.Since(start), err
	}
	first, err := once()
	if err != nil {
		return 0, err
	}
	return median(min(max(int(moment/first), fewest), most), once)
}
