package remote

import (
	"fmt"
	"io"
	"strings"

	"github.com/intray/intray/server/api"
)

// writeRow writes an item as the inbox shows it.
func writeRow(w io.Writer, row api.Row) {
	writeHeading(w, row)
	writeQuoted(w, api.OneLine(row.Summary))
	writeOptions(w, row.Offer)
}

func writeHeading(w io.Writer, row api.Row) {
	look := faint
	if row.Failed {
		look = red
	}
	paint(w, yellow, row.ID+gutter)
	paint(w, bold, api.OneLine(row.Title)+gutter)
	paint(w, look, "("+facts(row)+")")
	fmt.Fprintln(w)
}

func writeOptions(w io.Writer, offer *api.Offer) {
	if offer == nil {
		return
	}
	for i, option := range offer.Options {
		fmt.Fprintf(w, "  %d. %s", i+1, api.OneLine(option.Text))
		if option.Action != "" && option.Action != api.ActionReply {
			fmt.Fprintf(w, " [%s]", option.Action)
		}
		if option.Recommended {
			paint(w, green, " (recommended)")
		}
		fmt.Fprintln(w)
	}
}

// facts sums up a row, leaving out what is empty or the default.
func facts(row api.Row) string {
	parts := []string{string(row.Kind), string(row.Lane)}
	if row.Status == api.StatusBlocked {
		parts = append(parts, string(row.Status))
	}
	if row.Priority != api.PriorityMedium {
		parts = append(parts, string(row.Priority))
	}
	for _, part := range []string{row.Project, row.Agent, string(row.Session), row.Reason} {
		if part != "" {
			parts = append(parts, api.OneLine(part))
		}
	}
	return strings.Join(parts, " · ")
}
