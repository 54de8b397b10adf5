package notify

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/notifydb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/jobs"
)

const (
	keepEntries = 200 // ended ones, for each person and for the webhooks
	tryDays     = 3
	slackDays   = 30 // that a message follows its row
	maxTests    = 10 // in a minute
)

// Log gives the latest notifications to the caller and, for an admin, to the webhooks.
func (s *Service) Log(ctx context.Context, who auth.Principal) (api.NotificationLog, error) {
	log := api.NotificationLog{Deliveries: []api.Notification{}, KeepDays: s.KeepDays}
	if err := access.Check(who, access.OwnTokens); err != nil {
		return log, err
	}
	people := []string{who.PersonID}
	if access.May(who, access.Oversee) {
		people = append(people, "")
	}
	rows, err := notifydb.New(s.Pool).DeliveryList(ctx, who.WorkspaceID, people, keepEntries)
	if err != nil {
		return log, fmt.Errorf("list the deliveries: %w", err)
	}
	for _, row := range rows {
		log.Deliveries = append(log.Deliveries, entry(row.Delivery, row.Items))
	}
	return log, nil
}

func entry(d notifydb.Delivery, items []string) api.Notification {
	return api.Notification{
		ID: d.ID, Kind: api.ChannelKind(d.Kind), Address: d.Address, Items: items, Test: d.Test,
		State: api.NotificationState(d.State), Attempts: d.Attempts, Detail: d.Detail, At: d.CreatedAt.UTC(),
	}
}

// Prune gives up on what a receiver has put off for days, bounds the log, and forgets old Slack messages.
func (s *Service) Prune(ctx context.Context) error {
	q := notifydb.New(s.Pool)
	return errors.Join(q.DeliveryExpire(ctx, tryDays), jobs.InSteps(ctx,
		func(ctx context.Context) (int64, error) { return q.DeliveryPrune(ctx, keepEntries) },
		func(ctx context.Context) (int64, error) { return q.SlackMessagePrune(ctx, slackDays) },
	))
}

// Test sends a test to a channel at once, and says how that went.
func (s *Service) Test(ctx context.Context, who auth.Principal, id string) (api.Notification, error) {
	c, err := s.own(ctx, who, id)
	if err != nil {
		return api.Notification{}, err
	}
	if !c.Confirmed {
		return api.Notification{}, api.Conflict("Enter the code that was sent to Slack first.")
	}
	return s.say(ctx, c, "This is a test from Intray.")
}

// say makes one attempt to send some words, whatever the hour.
func (s *Service) say(ctx context.Context, c channel, words string) (api.Notification, error) {
	q := notifydb.New(s.Pool)
	count, err := q.DeliveryCountTests(ctx, c.WorkspaceID, c.PersonID)
	if err != nil {
		return api.Notification{}, fmt.Errorf("count the tests: %w", err)
	}
	if count >= maxTests {
		return api.Notification{}, api.Refuse(http.StatusTooManyRequests, "%d tests and codes a minute is the limit. Try again shortly.", maxTests)
	}
	d := notifydb.Delivery{WorkspaceID: c.WorkspaceID, ID: db.NewID(), Kind: c.Kind, Address: c.Address, Test: true, CreatedAt: c.Now}
	// No job would take it up after a crash, so it has failed until it is known to be sent.
	_, err = q.DeliveryOpen(ctx, notifydb.DeliveryOpenParams{
		WorkspaceID: c.WorkspaceID, Test: true, ID: []string{d.ID}, ChannelID: []string{c.ID}, State: []string{string(api.NotificationFailed)},
	})
	if err != nil {
		return api.Notification{}, fmt.Errorf("log a test: %w", err)
	}
	m := s.blank(c)
	m.id, m.at, m.words = d.ID, c.Now.UTC(), words
	err = s.attempt(ctx, c, &d, m)
	return entry(d, []string{}), err
}
