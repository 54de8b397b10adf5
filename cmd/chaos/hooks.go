package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"

	"github.com/intray/intray/server/api"
)

// tasksPerHook keeps each hook within the 100 rows that it may file in an hour.
const tasksPerHook = 100

func (p *people) addHooks(ctx context.Context) error {
	for i := 0; i <= p.Tasks; i += tasksPerHook {
		hook, err := p.members[0].CreateHook(ctx, api.NewHook{Name: fmt.Sprint("Sender ", i), HookRules: api.HookRules{Project: plainProject}})
		if err != nil {
			return fmt.Errorf("make a hook: %w", err)
		}
		p.hooks = append(p.hooks, hook)
	}
	return nil
}

// deliver proposes a task through a webhook, and later sends the same delivery again.
// It has no key, so only its id can show that it is a duplicate.
func (p *people) deliver(ctx context.Context, t task) error {
	hook, mark := p.hooks[t.number/tasksPerHook], newMark()
	send := func(ctx context.Context, c *api.Client) (delivery api.HookDelivery, err error) {
		body := fmt.Sprintf(`{"title": %q, "body": %q}`, t.title(), mark)
		header := http.Header{"Authorization": {"Bearer " + hook.Secret}, "Idempotency-Key": {mark}}
		err = post(ctx, c, c.URL+"/hooks/"+hook.ID, header, body, &delivery)
		return delivery, err
	}
	for range 2 {
		delivery, err := insist(ctx, p.members[0], send)
		if err := p.noteWrite(delivery.Item, mark, err); err != nil {
			return err
		}
		sleep(ctx, rand.N(p.Lease/2))
	}
	return nil
}

// post makes a call that the API's client lacks.
func post(ctx context.Context, c *api.Client, url string, header http.Header, body string, reply any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = header
	header.Set("Content-Type", "application/json")
	response, err := c.HTTP.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return api.Refuse(response.StatusCode, "%s answered %s", url, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(reply)
}
