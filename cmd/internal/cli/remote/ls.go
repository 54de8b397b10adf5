package remote

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/intray/intray/server/api"
)

const allLanes = "all"

// laneOf turns the value of --lane into a query's.
func laneOf(flag api.Lane) api.Lane {
	if flag == allLanes {
		return ""
	}
	return flag
}

// listFlags is what ls and search have in common.
type listFlags struct {
	Mine    bool   `help:"Only my items and the unowned."`
	Project string `help:"Only this project's items." placeholder:"SLUG"`
	Limit   int    `help:"The most rows to print." default:"50"`
	common
}

// list says on standard error if there are no rows, or more than the limit.
func (f *listFlags) list(ctx context.Context, client *api.Client, lane api.Lane, words string) error {
	if f.Limit < 1 {
		return errors.New("--limit must be at least 1")
	}
	query := api.ListQuery{Lane: laneOf(lane), Project: f.Project, Q: words}
	if f.Mine {
		query.Scope = api.ScopeMine
	}
	page, err := listUpTo(ctx, client, query, f.Limit)
	if page.Next != "" {
		defer remark("There are more than %d rows. Raise --limit to see them.", f.Limit)
	}
	return f.report(page, err, func(w io.Writer) {
		if len(page.Items) == 0 {
			remark("No items (--lane %s).", lane)
		}
		for _, row := range page.Items {
			writeRow(w, row)
		}
	})
}

// listUpTo joins as many pages as the limit needs.
func listUpTo(ctx context.Context, client *api.Client, query api.ListQuery, limit int) (api.Page, error) {
	query.Limit = min(limit, api.MaxPage)
	all, err := client.List(ctx, query)
	for err == nil && all.Next != "" && len(all.Items) < limit {
		query.Cursor, query.Limit = all.Next, min(limit-len(all.Items), api.MaxPage)
		var page api.Page
		page, err = client.List(ctx, query)
		all.Items, all.Next = append(all.Items, page.Items...), page.Next
	}
	return all, err
}

// List prints the rows of a lane.
type List struct {
	Lane api.Lane `help:"inbox, working, later, done or all." enum:"inbox,working,later,done,all" default:"inbox"`
	listFlags
}

// Run keeps the order of the inbox page.
func (c *List) Run(ctx context.Context, client *api.Client) error {
	return c.list(ctx, client, c.Lane, "")
}

type search struct {
	Words []string `arg:"" help:"Words, or their starts, to find in titles and threads."`
	Lane  api.Lane `help:"inbox, working, later, done or all." enum:"inbox,working,later,done,all" default:"all"`
	listFlags
}

func (c *search) Run(ctx context.Context, client *api.Client) error {
	return c.list(ctx, client, c.Lane, strings.Join(c.Words, " "))
}
