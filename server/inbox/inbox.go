// Package inbox is the feature of items: filing, patching, answering, undoing,
// and reading lists and threads. The API, the agent tools and the pages all
// call these functions.
package inbox

import (
	"context"
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/queue"
	"github.com/intray/intray/server/search"
	"github.com/intray/intray/server/stream"
)

// Service is the inbox feature.
type Service struct {
	Pool   *pgxpool.Pool
	Ledger *ledger.Ledger
	Hub    *stream.Hub
	Queue  *queue.Service
	Search *search.Index
	Log    *slog.Logger
}

// Get gives a whole item.
func (s *Service) Get(ctx context.Context, who auth.Principal, id string) (api.Item, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Item{}, err
	}
	it, err := ledger.Item(ctx, s.Pool, who.WorkspaceID, id)
	if err != nil {
		return api.Item{}, err
	}
	rows, err := s.Queue.Rows(ctx, who.WorkspaceID, []*item.Item{it})
	if err != nil {
		return api.Item{}, err
	}
	view := it.View()
	view.Row = rows[0]
	view.Marks, err = s.marksOn(ctx, who, id)
	return view, err
}
