package remote

import (
	"context"
	"io"
	"strings"

	"github.com/intray/intray/server/api"
)

// memorySearch is the arguments that select notes or decisions.
type memorySearch struct {
	Words   []string `arg:"" optional:"" help:"Words that must all be there; each may be the start of a word."`
	Project string   `help:"Only this project's." placeholder:"SLUG"`
	Limit   int      `help:"The most to list, up to 200." default:"50"`
	Cursor  string   `help:"Where the page before ended." placeholder:"CURSOR"`
	common
}

func (c *memorySearch) query() api.MemoryQuery {
	return api.MemoryQuery{Q: strings.Join(c.Words, " "), Project: c.Project, Limit: c.Limit, Cursor: c.Cursor}
}

func remarkOnNext(cursor string) {
	if cursor != "" {
		remark("There are more. Add --cursor %s", cursor)
	}
}

// Decisions lists what the team has decided, the latest first.
type Decisions struct{ memorySearch }

// Run prints one page.
func (c *Decisions) Run(ctx context.Context, client *api.Client) error {
	page, err := client.Decisions(ctx, c.query())
	return c.report(page, err, func(w io.Writer) {
		table(w, page.Decisions, "decisions", "ITEM WHEN BY QUESTION ANSWER", func(d api.TeamDecision) []string {
			return []string{d.Item, clock(&d.At), d.By, d.Title, d.Text}
		})
		remarkOnNext(page.Next)
	})
}
