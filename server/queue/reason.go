package queue

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/intray/intray/db/projectdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// Rows gives items in their list form. A queued one that no worker can take says why.
func (s *Service) Rows(ctx context.Context, workspaceID string, items []*item.Item) ([]api.Row, error) {
	rows := make([]api.Row, len(items))
	for i, it := range items {
		rows[i] = it.Row()
	}
	if !slices.ContainsFunc(items, (*item.Item).Queued) {
		return rows, nil
	}
	f, err := s.fleet(ctx, workspaceID)
	if err != nil {
		return nil, err
	}
	for i, it := range items {
		if it.Queued() && it.Unvetted == nil {
			rows[i].Reason = cmp.Or(f.obstacle(it), rows[i].Reason)
		}
	}
	return rows, nil
}

// fleet is what decides whether a task can start.
type fleet struct {
	online   []api.Worker
	defaults map[string]string // each project's runtime
}

func (s *Service) fleet(ctx context.Context, workspaceID string) (fleet, error) {
	workers, err := s.workers(ctx, workspaceID)
	f := fleet{online: slices.DeleteFunc(workers, func(w api.Worker) bool { return !w.Online }), defaults: map[string]string{}}
	if err != nil || len(f.online) == 0 {
		return f, err
	}
	projects, err := projectdb.New(s.Pool).ProjectRuntimes(ctx, workspaceID)
	if err != nil {
		return f, fmt.Errorf("read the projects' runtimes: %w", err)
	}
	for _, project := range projects {
		f.defaults[project.Slug] = project.Runtime
	}
	return f, nil
}

func (f fleet) obstacle(task *item.Item) string {
	runtime := task.Runtime
	if runtime == api.RuntimeAuto {
		runtime = cmp.Or(f.defaults[task.Project], runtime)
	}
	allowed := false
	for _, worker := range f.online {
		if worker.Shared || worker.Owner == task.Host() {
			if allowed = true; slices.Contains(takes(worker.Runtimes), runtime) {
				return ""
			}
		}
	}
	switch {
	case len(f.online) == 0:
		return "No worker is online. Start one with intray worker."
	case !allowed:
		return "No worker that is shared, or is its sponsor's, is online."
	case runtime == api.RuntimeAuto || runtime == api.RuntimeClaude:
		return "No worker has Claude Code. Install it on one."
	default:
		return "No worker has the runtime " + runtime + "."
	}
}
