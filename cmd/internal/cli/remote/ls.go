package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/intray/intray/server/api"
)

const allLanes = "all"

// List prints the rows of a lane, in the order of the inbox page.
type List struct {
	Lane  api.Lane `help:"inbox, working, later, done or all." enum:"inbox,working,later,done,all" default:"inbox"`
	Mine  bool     `help:"Only my items and the unowned."`
	Limit int      `help:"The most rows to print." default:"50"`
	Output
	Target
}

// Run says on standard error if there are no rows, or more than the limit.
func (c *List) Run(ctx context.Context) error {
	if c.Limit < 1 {
		return errors.New("--limit must be at least 1")
	}
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	page, err := c.fetch(ctx, client)
	if err != nil {
		return err
	}
	if page.Next != "" {
		defer fmt.Fprintf(os.Stderr, "There are more than %d rows. Raise --limit to see them.\n", c.Limit)
	}
	return c.print(page, func(w io.Writer) {
		if len(page.Items) == 0 {
			fmt.Fprintf(os.Stderr, "No items (--lane %s).\n", c.Lane)
		}
		for _, row := range page.Items {
			fmt.Fprintf(w, "%s  %s  (%s)\n", row.ID, oneLine(row.Title), facts(row))
			if row.Summary != "" {
				writeQuoted(w, oneLine(row.Summary))
			}
			writeOptions(w, row.Offer)
		}
	})
}

// fetch joins as many pages as the limit needs.
func (c *List) fetch(ctx context.Context, client *api.Client) (api.Page, error) {
	query := api.ListQuery{Limit: min(c.Limit, api.MaxPage)}
	if c.Lane != allLanes {
		query.Lane = c.Lane
	}
	if c.Mine {
		query.Scope = api.ScopeMine
	}
	all, err := client.List(ctx, query)
	for err == nil && all.Next != "" && len(all.Items) < c.Limit {
		query.Cursor, query.Limit = all.Next, min(c.Limit-len(all.Items), api.MaxPage)
		var page api.Page
		page, err = client.List(ctx, query)
		all.Items, all.Next = append(all.Items, page.Items...), page.Next
	}
	return all, err
}
