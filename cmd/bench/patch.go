package main

import (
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

// patchRow times an agent's title patches, until every stream has every change.
func patchRow(duration time.Duration, streams int) row {
	return func(ctx context.Context, s *server) ([]result, error) {
		ids, err := fileTasks(ctx, s.agent, items)
		if err != nil {
			return nil, err
		}
		audience, err := openStreams(ctx, &s.owner, streams)
		if err != nil {
			return nil, err
		}
		defer audience.close()

		start := time.Now()
		patches, err := patchUntil(ctx, s.agent, ids, start.Add(duration))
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
		results := []result{{work: "An agent's title patches over 10,000 items", perSecond: float64(len(patches)) / time.Since(start).Seconds()}}
		if streams > 0 {
			results[0].work = fmt.Sprintf("Patches, each delivered to %d streams", streams)
			results = append(results, result{work: fmt.Sprintf("Server memory with %d streams", streams), memory: memory})
		}

		audience.close()
		if err := s.crash(ctx); err != nil {
			return nil, err
		}
		return results, checkStored(ctx, &s.owner, patches)
	}
}

func patchUntil(ctx context.Context, agent api.Client, ids []string, deadline time.Time) ([]patch, error) {
	var acknowledged [clients][]patch
	err := inParallel(ctx, agent, func(client int, c *conn) error {
		for n := 0; time.Now().Before(deadline); n++ {
			p := patch{ids[rand.N(len(ids))], fmt.Sprintf("Patch %d from client %d", n, client)}
			if _, err := c.call(http.MethodPatch, "/items/"+p.item, `{"title":"`+p.title+`"}`); err != nil {
				return err
			}
			acknowledged[client] = append(acknowledged[client], p)
		}
		return nil
	})
	return slices.Concat(acknowledged[:]...), err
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
			for _, title := range sent {
				if !slices.Contains(stored, title) {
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
