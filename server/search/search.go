// Package search finds items by the words of their titles and threads, on a GIN
// index that is filled from the ledger after commit.
package search

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/db/searchdb"
	"github.com/intray/intray/server/api"
)

// catchUpFor is how long a search waits for the index to reach the latest change.
const catchUpFor = 2 * time.Second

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
func (x *Index) Find(ctx context.Context, workspaceID string, q Query) ([]searchdb.WordsFindRow, error) {
	var terms []string
	for word := range words(api.Clean(q.Text)) {
		terms = append(terms, "'"+lexeme(workspaceID, word)+"':*") // a word holds no quote or backslash
	}
	if terms == nil {
		return nil, nil
	}
	if err := x.CatchUp(ctx, workspaceID); err != nil {
		return nil, err
	}
	params := searchdb.WordsFindParams{
		WorkspaceID: workspaceID, Query: strings.Join(terms, " & "),
		Lane: string(q.Lane), Project: q.Project, Owner: q.Owner, Before: q.Before, Most: q.Most,
	}
	// Common words fill the page from the latest threads. For rare ones the index is quicker.
	matches, err := searchdb.New(planEach{x.Pool}).WordsFind(ctx, params)
	if params.Indexed = true; err == nil && len(matches) < q.Most {
		matches, err = searchdb.New(planEach{x.Pool}).WordsFind(ctx, params)
	}
	if err != nil {
		return nil, fmt.Errorf("search: %w", err)
	}
	return matches, nil
}

// lexeme marks a word with its workspace, so that a search walks only its own part of the index.
func lexeme(workspaceID, word string) string { return workspaceID[:5] + word }

// planEach has each query planned for its own words and filters.
type planEach struct{ *pgxpool.Pool }

func (p planEach) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	return p.Pool.Query(ctx, sql, append([]any{pgx.QueryExecModeCacheDescribe}, args...)...)
}
