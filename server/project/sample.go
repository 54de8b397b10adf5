package project

import (
	"context"
	"net/http"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

const sampleSlug = "sample"

// Sample adds the sample project, if it is missing, and files a task in it that
// the example script runs. It needs no agent CLI and no model account.
func (s *Service) Sample(ctx context.Context, who auth.Principal) (api.Item, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Item{}, err
	}
	_, err := s.create(ctx, who, api.Project{Slug: sampleSlug, Runtime: api.RuntimeExample})
	if err != nil && api.StatusOf(err) != http.StatusConflict {
		return api.Item{}, err
	}
	task := api.NewItem{
		Title:   "Sample: try the loop with the example script",
		Body:    "A small script, not a model, runs this task. It asks you one question and then acts on your answer.",
		Project: sampleSlug, Runtime: api.RuntimeExample,
	}
	if err := item.CheckNew(&task); err != nil {
		return api.Item{}, err
	}
	filed, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Filed]{
		Decide: func(b *ledger.Batch) (api.Filed, error) { return b.File(access.Actor(who), task) },
	})
	return filed.Item, err
}
