package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/intray/intray/server/api"
)

// burstHooks share the burst, since one hook may file only 100 rows in an hour.
const burstHooks = 100

// hooksRow times a burst of webhook deliveries, each of which files a row.
func hooksRow(ctx context.Context, s *server) (_ []result, err error) {
	const secret = "the-same-for-every-hook"
	hooks := make([]api.Hook, burstHooks)
	for i := range hooks {
		if hooks[i], err = s.owner.CreateHook(ctx, api.NewHook{Name: fmt.Sprint("Alerts ", i), Secret: secret}); err != nil {
			return nil, err
		}
	}
	sender, start := s.owner, time.Now()
	sender.Token = secret
	err = inParallel(ctx, sender, func(client int, c *conn) (err error) {
		c.root = "/hooks/"
		for i := client; i < items && err == nil; i += clients {
			_, err = c.call(http.MethodPost, hooks[i%burstHooks].ID, fmt.Sprintf(`{"title":"Disk %d is full","key":"disk-%d","body":"%s"}`, i, i, sentence(i, 150)))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return []result{{work: "A burst of 10,000 webhook deliveries", perSecond: rate(items, start)}}, checkLanes(ctx, s, api.Counts{Inbox: items})
}
