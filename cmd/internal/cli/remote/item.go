package remote

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

// Inbox is the commands of every day.
type Inbox struct {
	Ls     List    `cmd:"" help:"List the inbox, or another lane."`
	Search search  `cmd:"" help:"Find items by their words."`
	Show   Show    `cmd:"" help:"Print an item with its thread and options."`
	Answer Answer  `cmd:"" help:"Pick an option, or reply in words."`
	Add    Add     `cmd:"" help:"File an item and print its id."`
	Task   runTask `cmd:"" name:"run" help:"Give an agent a task, wait, and print the result."`
	Wait   wait    `cmd:"" help:"Wait for a task, and print its result."`
	Watch  watch   `cmd:"" help:"Follow the inbox."`
	Logs   logs    `cmd:"" help:"Print or follow a task's log."`
}

// Items is the commands that change one item.
type Items struct {
	Edit    edit      `cmd:"" help:"Change an item."`
	Comment comment   `cmd:"" help:"Add to a thread, starting no agent."`
	Assign  assign    `cmd:"" help:"Put an item in a member's inbox."`
	Snooze  snooze    `cmd:"" help:"Hide a row from my inbox for a while."`
	Dismiss dismiss   `cmd:"" help:"End my snooze or mention of an item."`
	Close   closeItem `cmd:"" help:"Close an item, and stop its agent."`
	Reopen  reopen    `cmd:"" help:"Bring a closed item back."`
	Retry   retry     `cmd:"" help:"Queue a task that is stuck, stopped or parked."`
	Stop    stop      `cmd:"" help:"Stop a task's agent."`
	Undo    undo      `cmd:"" help:"Take back my last action on an item."`
	File    files     `cmd:"" help:"Attach, list, download and remove files."`
}

// The start of an id is looked for in so many rows, which list the done last.
const (
	minPrefix  = 4
	prefixRows = 1000
)

var pageURL = regexp.MustCompile(`^https?://.+/w/([^/]+)/items/([^/?#]+)`)

// OneItem is the arguments of a command on one item.
type OneItem struct {
	ID string `arg:"" predictor:"item" help:"The item's id, the start of it, or its page's URL."`
	common
}

// ProvideClient connects, and turns ID into a whole id. A URL never selects the
// server, so a link that somebody sent can't draw the token to their own.
func (c *OneItem) ProvideClient(ctx context.Context) (*api.Client, error) {
	if match := pageURL.FindStringSubmatch(c.ID); match != nil {
		c.Workspace, c.ID = cmp.Or(c.Workspace, match[1]), match[2]
	}
	client, err := c.Connect(ctx)
	switch {
	case err != nil, len(c.ID) >= api.IDLength:
		return client, err
	case len(c.ID) < minPrefix:
		return nil, fmt.Errorf("%q names no item: give at least %d characters of an id", c.ID, minPrefix)
	}
	page, err := listUpTo(ctx, client, api.ListQuery{}, prefixRows)
	rows := slices.DeleteFunc(page.Items, func(row api.Row) bool { return !strings.HasPrefix(row.ID, c.ID) })
	switch {
	case err != nil:
		return nil, err
	case len(rows) == 0:
		return nil, api.NotFound("recent item whose id starts with", c.ID)
	case len(rows) > 1:
		return nil, fmt.Errorf("%s could be %s or %s: give more of the id", c.ID, rows[0].ID, rows[1].ID)
	}
	c.ID = rows[0].ID
	return client, nil
}
