package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/server/api"
)

// patch is a write that the server acknowledged.
type patch struct{ item, title string }

// patchRow times an agent's title patches over some items, until every stream has every change.
func patchRow(duration time.Duration, over, streams int) row {
	return func(ctx context.Context, s *server) ([]result, error) {
		ids, err := fileTasks(ctx, s.agent, over)
		if err != nil {
			return nil, err
		}
		audience, err := openStreams(ctx, streams, &s.owner)
		if err != nil {
			return nil, err
		}
		defer audience.close()

		start := time.Now()
		patches, err := patchUntil(ctx, ids, start.Add(duration), s.agent)
		if err != nil {
			return nil, err
		}
		memory, err := s.memory(ctx)
		if err != nil {
			return nil, err
		}
		if err := audience.await(len(patches)); err != nil {
			return nil, err
		}
		results := []result{{work: "An agent's title patches over 10,000 items", perSecond: rate(len(patches), start)}}
		switch {
		case over == 1:
			results[0].work = "Patches to one item"
		case streams > 0:
			results[0].work = fmt.Sprintf("Patches, each delivered to %d streams", streams)
			results = append(results, result{work: fmt.Sprintf("Server memory with %d streams", streams), memory: memory})
		}
		audience.close()
		return results, s.checkSurvives(ctx, patches)
	}
}

// replicasRow is patchRow with the clients and 100 streams divided between two servers.
func replicasRow(duration time.Duration) row {
	return func(ctx context.Context, s *server) ([]result, error) {
		other, err := s.replica(ctx)
		if err != nil {
			return nil, err
		}
		defer other.kill()
		ids, err := fileTasks(ctx, s.agent, items)
		if err != nil {
			return nil, err
		}
		audience, err := openStreams(ctx, 100, &s.owner, &other.owner)
		if err != nil {
			return nil, err
		}
		defer audience.close()

		start := time.Now()
		patches, err := patchUntil(ctx, ids, start.Add(duration), s.agent, other.agent)
		if err := cmp.Or(err, audience.await(len(patches))); err != nil {
			return nil, err
		}
		results := []result{{work: "Patches to two replicas, each delivered to 100 streams", perSecond: rate(len(patches), start)}}
		audience.close()
		other.kill()
		return results, s.checkSurvives(ctx, patches)
	}
}

// patchUntil divides the clients among the agents.
func patchUntil(ctx context.Context, ids []string, deadline time.Time, agents ...api.Client) ([]patch, error) {
	var acknowledged [clients][]patch
	err := asEach(ctx, slices.Repeat(agents, clients/len(agents)), func(client int, c *conn) error {
		for n := 0; time.Now().Before(deadline); n++ {
			p := patch{ids[rand.N(len(ids))], fmt.Sprintf("Patch %d from client %d", n, client)}
			if err := p.send(c); err != nil {
				return err
			}
			acknowledged[client] = append(acknowledged[client], p)
		}
		return nil
	})
	return slices.Concat(acknowledged[:]...), err
}

func (p patch) send(c *conn) error {
	_, err := c.call(http.MethodPatch, "/items/"+p.item, `{"title":"`+p.title+`"}`)
	return err
}

// checkSurvives is checkStored after a crash.
func (s *server) checkSurvives(ctx context.Context, patches []patch) error {
	if err := s.crash(ctx); err != nil {
		return err
	}
	return checkStored(ctx, &s.owner, patches)
}

// checkStored finds every patch in its item's thread, and the last of them on the item.
func checkStored(ctx context.Context, client *api.Client, patches []patch) error {
	titles := map[string][]string{}
	for _, p := range patches {
		titles[p.item] = append(titles[p.item], p.title)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(clients)
	for id, sent := range titles {
		group.Go(func() error {
			stored, err := storedTitles(ctx, client, id)
			if err != nil {
				return err
			}
			sorted := slices.Sorted(slices.Values(stored))
			for _, title := range sent {
				if _, found := slices.BinarySearch(sorted, title); !found {
					return fmt.Errorf("item %s lacks the acknowledged title %q", id, title)
				}
			}
			item, err := client.Get(ctx, id)
			if last := stored[len(stored)-1]; err == nil && item.Title != last {
				return fmt.Errorf("item %s is titled %q, but its last event says %q", id, item.Title, last)
			}
			return err
		})
	}
	return group.Wait()
}

func storedTitles(ctx context.Context, client *api.Client, id string) (titles []string, err error) {
	for query := (api.EventQuery{}); ; {
		page, err := client.Events(ctx, id, query)
		for _, event := range page.Events {
			if event.Change.Title != nil {
				titles = append(titles, *event.Change.Title)
			}
		}
		if query.Cursor = page.Next; err != nil || page.Next == "" {
			return titles, err
		}
	}
}
