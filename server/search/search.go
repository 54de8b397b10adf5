// Package search finds items by the words of their titles and threads, on a GIN
// index that is filled from the ledger after commit.
package search

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/searchdb"
	"github.com/intray/intray/server/api"
)

// catchUpFor is how long a search waits for the index to reach the latest change.
const catchUpFor = 2 * time.Second

const (
	era = 16_384 // how many of a workspace's events share a tag
	few = 5000   // threads, which are quicker to read than a common word is to look up
)

// Index is the search feature.
type Index struct {
	Pool *pgxpool.Pool
	Log  *slog.Logger
}

// Query is words to find, among the items that its other fields select.
type Query struct {
	Text           string
	Lane           api.Lane
	Project, Owner string
	Before         int64 // the Seq of the last match that the caller has
	Most           int
}

// Find gives the items whose threads have a word that starts with each word of
// the query. Those with the latest words come first.
//
// Every match that the index gives must be read to be sorted. So it looks in ever
// more threads until the page is full: the latest thousand, the latest eras, and all.
func (x *Index) Find(ctx context.Context, workspaceID string, q Query) ([]searchdb.WordsFindRow, error) {
	var terms []string
	for word := range words(api.Clean(q.Text)) {
		terms = append(terms, anyOf(workspaceID, word)+":*")
	}
	if terms == nil || q.Project != "" && !auth.IsSlug(q.Project) {
		return nil, nil
	}
	head, err := x.catchUp(ctx, workspaceID)
	if err != nil {
		return nil, err
	}
	queries, tags := searchdb.New(planEach{x.Pool}), q.tags(workspaceID)
	params := searchdb.WordsFindParams{
		WorkspaceID: workspaceID, Query: allOf(terms), Tags: allOf(tags),
		Lane: string(q.Lane), Project: q.Project, Owner: q.Owner, Before: q.Before, Most: q.Most,
	}
	matches, err := queries.WordsFind(ctx, params)
	if err == nil && len(matches) < q.Most {
		params.Indexed = true
		params.Lookup, err = q.lookup(ctx, queries, workspaceID, terms)
	}
	for _, narrowed := range [][]string{latestEras(workspaceID, min(head, q.Before)), {}} {
		if err == nil && len(matches) < q.Most && narrowed != nil {
			params.Tags = allOf(slices.Concat(tags, narrowed))
			matches, err = queries.WordsFind(ctx, params)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("search: %w", err)
	}
	return matches, nil
}

// lookup gives the terms to ask the index for; the rest are checked on the rows. The
// index lists all that a term matches before it compares, so it is asked for no
// common term beside a rare one, and for none if the tags alone select few.
func (q Query) lookup(ctx context.Context, queries *searchdb.Queries, workspaceID string, terms []string) (string, error) {
	if q.tags(workspaceID) != nil {
		if selected, err := queries.ItemCount(ctx, workspaceID, string(q.Lane), q.Project, q.Owner); err != nil || selected <= few {
			return "", err
		}
	}
	if len(terms) == 1 {
		return terms[0], nil
	}
	common, err := queries.WordsCommon(ctx, terms, workspaceID)
	rare := slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return slices.Contains(common, term) })
	return cmp.Or(allOf(rare), allOf(terms)), err
}

// tags gives the terms that select the query's lane, project and owner.
func (q Query) tags(workspaceID string) (terms []string) {
	if q.Lane != "" {
		terms = append(terms, anyOf(workspaceID, "l"+string(q.Lane)))
	}
	if q.Project != "" {
		terms = append(terms, anyOf(workspaceID, "p"+q.Project))
	}
	if q.Owner != "" {
		terms = append(terms, "("+anyOf(workspaceID, "o", "o"+q.Owner)+")")
	}
	return terms
}

// latestEras gives a term for the last sixteenth of the ledger up to a sequence, or nil if that is all of it.
func latestEras(workspaceID string, seq int64) []string {
	last := seq / era
	if last < 2 {
		return nil
	}
	var eras []string
	for n := last - 1 - last/16; n <= last; n++ {
		eras = append(eras, fmt.Sprint("e", n))
	}
	return []string{"(" + anyOf(workspaceID, eras...) + ")"}
}

// anyOf and allOf write a tsquery. No word holds a quote or a backslash.
func anyOf(workspaceID string, words ...string) string {
	for i, word := range words {
		words[i] = "'" + lexeme(workspaceID, word) + "'"
	}
	return strings.Join(words, " | ")
}

func allOf(terms []string) string { return strings.Join(terms, " & ") }

// lexeme marks a word with its workspace, so that a search walks only its own part of the index.
func lexeme(workspaceID, word string) string { return workspaceID[:5] + word }

// planEach has each query planned for its own words and filters.
type planEach struct{ *pgxpool.Pool }

func (p planEach) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	return p.Pool.Query(ctx, sql, append([]any{pgx.QueryExecModeCacheDescribe}, args...)...)
}
