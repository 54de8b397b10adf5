// Package memory keeps what a team knows: its notes, with their history, and its decisions.
package memory

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/search"
)

// Service is the memory feature.
type Service struct {
	Pool   *pgxpool.Pool
	Ledger *ledger.Ledger
}

const maxQueryWords = 20

// wordsOf gives the form in which words are stored: each after a space.
func wordsOf(most int, texts ...string) string {
	return strings.Join(append([]string{""}, search.Terms(most, texts...)...), " ")
}

// query is an api.MemoryQuery that has been checked.
type query struct {
	terms  []string
	limit  int
	cursor int64 // zero for the first page
	void   bool  // it has text but no word, so nothing matches
}

func parse(in api.MemoryQuery) (q query, err error) {
	q = query{terms: search.Terms(maxQueryWords, api.Clean(in.Q)), limit: cmp.Or(in.Limit, api.DefaultPage)}
	q.void = q.terms == nil && strings.TrimSpace(in.Q) != ""
	switch {
	case q.limit < 1 || q.limit > api.MaxPage:
		return q, api.Invalid("The limit must be from 1 to %d.", api.MaxPage)
	case in.Project != "" && !auth.IsSlug(in.Project):
		return q, api.NotFound("project", in.Project)
	}
	q.cursor, err = parseCursor(in.Cursor)
	return q, err
}

func parseCursor(cursor string) (int64, error) {
	at, err := strconv.ParseInt(cmp.Or(cursor, "0"), 10, 64)
	if err != nil || at < 0 {
		return 0, api.Invalid("That is not a cursor. Send the next of the page before, or none.")
	}
	return at, nil
}

// patterns gives what stored words must be LIKE: one that starts with each term.
func (q query) patterns() []string {
	patterns := []string{}
	for _, term := range q.terms {
		patterns = append(patterns, "% "+term+"%")
	}
	return patterns
}
