package notify

import (
	"context"
	"fmt"
	"slices"

	"github.com/riverqueue/river"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/notifydb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/jobs"
	"github.com/intray/intray/server/ledger"
)

// Why a row has come into an inbox.
const (
	entered   = "entered"
	assigned  = "assigned"
	escalated = "escalated" // it has gone from its owner to the team
	mentioned = "mentioned"
)

// webhookPriority puts a flood of calls to a slow receiver behind people's notifications.
const webhookPriority = river.PriorityDefault + 1

// arrival is a row's coming into one person's inbox, or the team's.
type arrival struct {
	item   *item.Item
	reason string
	to     string   // empty for the team
	aware  []string // who did it, and who had the row already
}

// concerns reports whether a person's channels should be told, or with no person, the webhooks.
func (a arrival) concerns(person string) bool {
	if person == "" {
		return a.to == "" || !slices.Contains(a.aware, a.to)
	}
	return (a.to == "" || a.to == person) && !slices.Contains(a.aware, person)
}

func arrivals(b *ledger.Batch) (all []arrival) {
	before := map[string]*item.Item{}
	for old, it := range b.Changes {
		before[it.ID] = old
	}
	for _, event := range b.Events {
		it := event.Item
		old := before[it.ID]
		before[it.ID] = it
		switch {
		case it.Lane != api.LaneInbox:
		case it.Entered == event.Seq:
			all = append(all, arrival{it, entered, it.Owner, []string{event.Actor.ID}})
		case it.Owner == old.Owner:
		case it.Owner == "":
			all = append(all, arrival{it, escalated, "", []string{event.Actor.ID, old.Owner}})
		default:
			all = append(all, arrival{it, assigned, it.Owner, []string{event.Actor.ID}})
		}
	}
	for _, mention := range b.Mentions {
		for _, person := range mention.People {
			all = append(all, arrival{b.Items[mention.Item], mentioned, person, []string{mention.By}})
		}
	}
	return all
}

// watch commits with a batch all that it gives cause to send. It reads nothing unless there is some.
func (s *Service) watch(ctx context.Context, b *ledger.Batch) error {
	if news := arrivals(b); news != nil {
		if err := s.announce(ctx, b, news); err != nil {
			return fmt.Errorf("queue notifications: %w", err)
		}
	}
	return s.watchSlack(ctx, b)
}

// announce opens a delivery for each row and webhook, and adds the rows to the one that waits for each person's channel.
func (s *Service) announce(ctx context.Context, b *ledger.Batch, news []arrival) error {
	q := notifydb.New(b.DB)
	channels, err := q.ChannelList(ctx, b.WorkspaceID)
	if err != nil {
		return err
	}
	open := notifydb.DeliveryOpenParams{WorkspaceID: b.WorkspaceID}
	fresh, gathered := map[string][]arrival{}, map[string][]arrival{} // by delivery, and by channel
	priority := map[string]int{}
	add := func(channelID string, state api.NotificationState, rows ...arrival) {
		id := db.NewID()
		open.ID, open.ChannelID, open.State = append(open.ID, id), append(open.ChannelID, channelID), append(open.State, string(state))
		fresh[id], gathered[channelID] = rows, rows
	}
	for _, c := range channels {
		rows := slices.DeleteFunc(slices.Clone(news), func(a arrival) bool { return !c.Confirmed || !a.concerns(c.PersonID) })
		if c.PersonID != "" && len(rows) > 0 {
			add(c.ID, api.NotificationWaiting, rows...)
		} else {
			priority[c.ID] = webhookPriority
			for _, row := range slices.CompactFunc(rows, func(a, b arrival) bool { return a.item == b.item && a.reason == b.reason }) {
				add(c.ID, api.NotificationSending, row)
			}
		}
	}
	if open.ID == nil {
		return nil
	}
	opened, err := q.DeliveryOpen(ctx, open)
	if err != nil {
		return err
	}
	p := notifydb.DeliveryAddItemsParams{WorkspaceID: b.WorkspaceID}
	for _, delivery := range opened {
		rows, isNew := fresh[delivery.ID]
		if isNew {
			options := &river.InsertOpts{Queue: jobs.Outbound, Priority: priority[delivery.ChannelID]}
			s.Jobs.Queue(b, deliverJob{jobs.Tenant{WorkspaceID: b.WorkspaceID}, delivery.ID}, options)
		} else {
			rows = gathered[delivery.ChannelID]
		}
		for _, row := range rows {
			p.DeliveryID, p.ItemID = append(p.DeliveryID, delivery.ID), append(p.ItemID, row.item.ID)
			p.Reason, p.Entered = append(p.Reason, row.reason), append(p.Entered, row.item.Entered)
		}
	}
	return q.DeliveryAddItems(ctx, p)
}
