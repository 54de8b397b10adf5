package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/intray/intray/server/api"
)

// hooksRow times a burst of deliveries to one webhook, each of which files a row.
func hooksRow(ctx context.Context, s *server) ([]result, error) {
	hook, err := s.owner.CreateHook(ctx, api.NewHook{Name: "Alerts"})
	if err != nil {
		return nil, err
	}
	sender, start := s.owner, time.Now()
	sender.Token = hook.Secret
	err = inParallel(ctx, sender, func(client int, c *conn) (err error) {
		c.root = "/hooks/" + hook.ID
		for i := client; i < items && err == nil; i += clients {
			_, err = c.call(http.MethodPost, "", fmt.Sprintf(`{"title":"Disk %d is full","key":"disk-%d","body":"%s"}`, i, i, sentence(i, 150)))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return []result{{work: "A burst of 10,000 webhook deliveries", perSecond: rate(items, start)}}, checkLanes(ctx, s, api.Counts{Inbox: items})
}
