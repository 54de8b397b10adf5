package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/intray/intray/server/api"
)

const (
	listItems   = 100_000
	listSamples = 1000
)

// listRow times the first page of a large inbox.
func listRow(ctx context.Context, s *server) ([]result, error) {
	if _, err := fileTasks(ctx, s.agent, listItems); err != nil {
		return nil, err
	}
	if err := s.settle(ctx); err != nil {
		return nil, err
	}
	counts, err := s.owner.Counts(ctx, api.CountQuery{Scope: api.ScopeTeam})
	if err != nil {
		return nil, err
	}
	page, err := s.owner.List(ctx, api.ListQuery{Lane: api.LaneInbox})
	if err != nil {
		return nil, err
	}
	if counts.Inbox != listItems || len(page.Items) != api.DefaultPage {
		return nil, fmt.Errorf("the inbox holds %d items and its first page %d", counts.Inbox, len(page.Items))
	}

	c, err := dial(ctx, s.owner)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	took, err := median(listSamples, func() (time.Duration, error) {
		start := time.Now()
		_, err := c.call(http.MethodGet, "/items?lane=inbox", "")
		return time.Since(start), err
	})
	return []result{{work: "First 50 rows of 100,000, median", took: took}}, err
}
