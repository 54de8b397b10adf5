package notify

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/notifydb"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

const maxRows = 5 // shown in one message; the rest are counted

// message is what a delivery says, whatever its channel.
type message struct {
	id     string // the same at every attempt
	at     time.Time
	home   string // the URL of the workspace's inbox
	rows   []*item.Item
	more   int    // rows beyond those
	reason string // of the first row
	words  string // of a message with no rows
}

func (s *Service) blank(c channel) message {
	return message{home: strings.TrimRight(s.PublicURL, "/") + "/w/" + c.Slug}
}

// compose reads those of a delivery's rows that still wait for its person.
func (s *Service) compose(ctx context.Context, c channel, d notifydb.Delivery) (message, error) {
	m := s.blank(c)
	m.id, m.at = d.ID, d.CreatedAt.UTC()
	live, err := notifydb.New(s.Pool).DeliveryItems(ctx, c.PersonID, c.WorkspaceID, d.ID, maxRows)
	if err != nil {
		return m, fmt.Errorf("read a delivery's rows: %w", err)
	}
	for _, row := range live {
		it, err := ledger.Item(ctx, s.Pool, c.WorkspaceID, row.ItemID)
		if err != nil {
			return m, err
		}
		m.rows, m.more, m.reason = append(m.rows, it), int(row.Total)-len(live), live[0].Reason
	}
	return m, nil
}

// headline says in one line what has happened.
func (m message) headline() string {
	switch count := len(m.rows) + m.more; {
	case count == 0:
		return m.words
	case count > 1:
		return fmt.Sprintf("%d rows are waiting for you", count)
	case m.reason == mentioned:
		return "You were mentioned in: " + auth.Tidy(m.rows[0].Title)
	default:
		return auth.Tidy(m.rows[0].Title)
	}
}

// url gives where the message leads: to its row, or to the inbox if it has several.
func (m message) url() string {
	if len(m.rows) == 1 {
		return m.urlOf(m.rows[0])
	}
	return m.home
}

func (m message) urlOf(it *item.Item) string { return m.home + "/items/" + it.ID }
