package remote

import (
	"context"
	"io"
	"math"
	"reflect"

	"github.com/intray/intray/server/api"
)

type watch struct {
	Lane    api.Lane `help:"inbox, working, later, done or all." enum:"inbox,working,later,done,all" default:"inbox"`
	Project string   `help:"Only this project's items." placeholder:"SLUG"`
	After   *int64   `help:"Leave out the rows that are there now, and resume after this seq." placeholder:"SEQ"`
	common

	shown map[string]api.Row // the rows that are in the lane, unless that is done or all
}

// Run prints a row as it enters the lane, as it changes there, and as it leaves.
func (c *watch) Run(ctx context.Context, client *api.Client) error {
	c.shown = map[string]api.Row{}
	query, limit := api.ListQuery{Lane: laneOf(c.Lane), Project: c.Project}, math.MaxInt
	if c.endless() {
		limit = 1
	}
	page, err := listUpTo(ctx, client, query, limit)
	if err != nil {
		return err
	}
	for _, row := range page.Items {
		switch {
		case c.endless():
		case c.After != nil:
			c.shown[row.ID] = api.Row{}
		default:
			if err := c.tell(api.Change{Seq: page.Seq, Type: "listed", Item: row}); err != nil {
				return err
			}
		}
	}
	set(&page.Seq, c.After)
	if !c.JSON {
		remark("Watching (--lane %s). Ctrl-C stops.", c.Lane)
	}
	return untilInterrupted(ctx, client.Stream(ctx, page.Seq, func(changes []api.Change) error {
		for _, change := range changes {
			if err := c.tell(change); err != nil {
				return err
			}
		}
		return nil
	}))
}

// endless reports whether the lane only grows, so that it is neither listed nor remembered.
func (c *watch) endless() bool { return c.Lane == allLanes || c.Lane == api.LaneDone }

func (c *watch) tell(change api.Change) error {
	row := change.Item
	old, was := c.shown[row.ID]
	is := (c.Lane == allLanes || c.Lane == row.Lane) && (c.Project == "" || c.Project == row.Project)
	if delete(c.shown, row.ID); is && !c.endless() {
		c.shown[row.ID] = row
	}
	if !is && !was {
		return nil
	}
	return c.printLine(change, func(w io.Writer) {
		switch {
		case !is:
			paint(w, faint, row.ID+gutter+api.OneLine(row.Title)+gutter+"→ "+string(row.Lane)+"\n")
		case old.Title != row.Title, old.Summary != row.Summary, !reflect.DeepEqual(old.Offer, row.Offer):
			writeRow(w, row)
		}
	})
}

// untilInterrupted is the outcome of a command that Ctrl-C is the usual end of.
func untilInterrupted(ctx context.Context, err error) error {
	select {
	case <-ctx.Done():
		return nil
	default:
		return err
	}
}
