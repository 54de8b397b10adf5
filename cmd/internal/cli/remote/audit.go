package remote

import (
	"context"
	"io"

	"github.com/intray/intray/server/api"
)

type audit struct {
	Limit uint16 `help:"The most entries to print, newest first." default:"50"`
	common
}

func (c *audit) Run(ctx context.Context, client *api.Client) error {
	log, err := client.Audit(ctx, "")
	for err == nil && log.Next != "" && len(log.Entries) < int(c.Limit) {
		var page api.AuditPage
		page, err = client.Audit(ctx, log.Next)
		log.Entries, log.Next = append(log.Entries, page.Entries...), page.Next
	}
	entries := log.Entries[:min(len(log.Entries), int(c.Limit))]
	if err == nil && (log.Next != "" || len(entries) < len(log.Entries)) {
		defer remark("There are more than %d entries. Raise --limit to see them.", c.Limit)
	}
	return c.report(map[string]any{"entries": entries}, err, func(w io.Writer) {
		table(w, entries, "entries", "AT BY ACTION DETAIL", func(e api.AuditEntry) []string { return []string{clock(&e.At), e.By, e.Action, e.Detail} })
	})
}
