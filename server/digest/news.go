package digest

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/digestdb"
)

const maxListed = 20 // under each heading

// news is what a digest tells.
type news struct {
	finished, stuck list
	spent           digestdb.DigestCostRow
}

// list is the latest of some rows. Each knows how many there are in all.
type list []digestdb.DigestStuckRow

func (l list) first() (row digestdb.DigestStuckRow) {
	if len(l) > 0 {
		row = l[0]
	}
	return row
}

func (s *Service) read(ctx context.Context, span digestdb.DigestToldParams) (n news, err error) {
	q := digestdb.New(s.Pool)
	finished, listing := q.DigestFinished(ctx, span.WorkspaceID, span.FromSeq, span.ToldSeq, maxListed)
	for _, row := range finished {
		n.finished = append(n.finished, digestdb.DigestStuckRow(row))
	}
	spent, summing := q.DigestCost(ctx, span.WorkspaceID, span.FromAt, span.ToldAt)
	n.spent = spent
	n.stuck, err = q.DigestStuck(ctx, span.WorkspaceID, span.ToldSeq, maxListed)
	return n, errors.Join(listing, summing, err)
}

// latest gives the sequence at which something last finished or got stuck.
func (n news) latest() int64 { return max(n.finished.first().Seq, n.stuck.first().Seq) }

func (n news) title() string {
	return fmt.Sprintf("Digest: %d finished, %d stuck", n.finished.first().Total, n.stuck.first().Total)
}

// body starts with the cost, which becomes the row's summary.
func (n news) body(publicURL, slug string) string {
	home := strings.TrimRight(publicURL, "/") + "/w/" + slug
	return n.cost() + "\n" + n.stuck.section("Stuck", home) + n.finished.section("Finished", home)
}

func (n news) cost() string {
	sessions, unknown := fmt.Sprintf("%d sessions", n.spent.Sessions), n.spent.Sessions-n.spent.Priced
	if n.spent.Sessions == 1 {
		sessions = "1 session"
	}
	switch {
	case n.spent.Sessions == 0:
		return "No session has ended."
	case n.spent.Priced == 0:
		return fmt.Sprintf("The cost of %s is unknown.", sessions)
	case unknown > 0:
		return fmt.Sprintf("%s cost at least $%.2f; the cost of %d is unknown.", sessions, n.spent.Cost, unknown)
	default:
		return fmt.Sprintf("%s cost $%.2f.", sessions, n.spent.Cost)
	}
}

func (l list) section(heading, home string) string {
	if len(l) == 0 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "\n## %s\n\n", heading)
	for _, row := range l {
		fmt.Fprintf(&text, "- [%s](%s/items/%s)\n", verbatim(auth.Tidy(row.Title)), home, row.ID)
	}
	if more := l.first().Total - int64(len(l)); more > 0 {
		fmt.Fprintf(&text, "- And %d more\n", more)
	}
	return text.String()
}

// verbatim keeps a title from being read as Markdown. It uses a code span, since
// backslashes would hide a secret from redaction, which matches exactly.
func verbatim(title string) string {
	if !strings.ContainsAny(title, "\\`*_[]<>&~") {
		return title
	}
	fence := "`"
	for strings.Contains(title, fence) {
		fence += "`"
	}
	return fence + " " + title + " " + fence
}
