package workflow

import (
	"context"
	"fmt"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/workflowdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

// Runs gives a workflow's latest runs, newest first.
func (s *Service) Runs(ctx context.Context, who auth.Principal, name string) (api.Rows, error) {
	if _, err := s.Get(ctx, who, name); err != nil {
		return api.Rows{}, err
	}
	ids, err := workflowdb.New(s.Pool).RunList(ctx, who.WorkspaceID, name)
	if err != nil {
		return api.Rows{}, fmt.Errorf("list the runs: %w", err)
	}
	return s.rows(ctx, who, ids)
}

// Steps gives a run's steps, each after those that it needs. Any other item has none.
func (s *Service) Steps(ctx context.Context, who auth.Principal, id string) (api.Rows, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Rows{}, err
	}
	run, err := ledger.Item(ctx, s.Pool, who.WorkspaceID, id)
	if err != nil {
		return api.Rows{}, err
	}
	return s.rows(ctx, who, run.Steps)
}

func (s *Service) rows(ctx context.Context, who auth.Principal, ids []string) (api.Rows, error) {
	states, err := workflowdb.New(s.Pool).ItemStates(ctx, ids, who.WorkspaceID)
	if err != nil {
		return api.Rows{}, fmt.Errorf("read a run: %w", err)
	}
	items := make([]*item.Item, len(states))
	for i, state := range states {
		if items[i], err = item.Decode(state); err != nil {
			return api.Rows{}, err
		}
	}
	rows, err := s.Queue.Rows(ctx, who.WorkspaceID, items)
	return api.Rows{Items: rows}, err
}
