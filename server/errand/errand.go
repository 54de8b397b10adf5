// Package errand is what workers do for a task outside of any session: running
// its preview and watching its pull request. A watch has no lease. It falls to
// whichever fit worker is online, and reports are safe to repeat.
package errand

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/erranddb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/checkpoint"
	"github.com/intray/intray/server/inbox"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/project"
	"github.com/intray/intray/server/roster"
	"github.com/intray/intray/server/stream"
)

// lookEvery is how soon a worker to which an errand could fall learns of a change that woke nobody, such as another's going.
const lookEvery = 5 * time.Second

// Service is the errand feature.
type Service struct {
	Pool        *pgxpool.Pool
	Ledger      *ledger.Ledger
	Hub         *stream.Hub
	Inbox       *inbox.Service
	Checkpoints *checkpoint.Service
	Rosters     *roster.Cache
}

// errand is a task that has one.
type errand struct {
	task  *item.Item
	watch roster.Need // what watching its pull request asks of a worker
}

// concerns reports whether the errand is the worker's, or could become so with no change to its task.
func (e errand) concerns(worker auth.Principal) bool {
	return worker.Shared || worker.PersonID == e.watch.Host || e.task.Preview != nil && e.task.Preview.Worker == worker.ID
}

func (s *Service) read(ctx context.Context, workspaceID string) (all []errand, fleet roster.Roster, err error) {
	rows, err := erranddb.New(s.Pool).ErrandList(ctx, workspaceID)
	if err != nil {
		return nil, fleet, fmt.Errorf("list the errands: %w", err)
	}
	if len(rows) == 0 {
		return nil, fleet, nil
	}
	for _, row := range rows {
		task, err := item.Decode(row.State)
		if err != nil {
			return nil, fleet, err
		}
		// A watch runs no command, and passes on none of a teammate's words.
		all = append(all, errand{task, roster.Need{
			Project: roster.Project{Slug: task.Project, Repo: row.Repo, Labels: row.ProjectLabels},
			Host:    task.Sponsor, Runtime: api.RuntimeMerge, Labels: task.Labels, LastWorker: task.Worker,
		}})
	}
	fleet, err = s.Rosters.Get(ctx, s.Pool, workspaceID)
	return all, fleet, err
}

// List gives a worker its errands, waiting if asked to until they differ from those that it has seen.
func (s *Service) List(ctx context.Context, who auth.Principal, q api.ErrandQuery) (mine api.Errands, err error) {
	if err := access.Check(who, access.Work); err != nil {
		return mine, err
	}
	err = s.Hub.Await(ctx, who, stream.TopicErrands, time.Duration(q.Wait)*time.Second, func(ctx context.Context) (done bool, again time.Duration, err error) {
		all, fleet, err := s.read(ctx, who.WorkspaceID)
		if err != nil {
			return false, 0, err
		}
		if all = slices.DeleteFunc(all, func(e errand) bool { return !e.concerns(who) }); len(all) > 0 {
			again = lookEvery
		}
		mine, err = s.of(ctx, who, all, fleet)
		return mine.Tag != q.Seen, again, err
	})
	return mine, err
}

func (s *Service) of(ctx context.Context, worker auth.Principal, all []errand, fleet roster.Roster) (api.Errands, error) {
	mine := api.Errands{Previews: []api.PreviewErrand{}, Pulls: []api.PullErrand{}}
	for _, e := range all {
		if pull, watched := e.task.Watched(); watched {
			if w, _ := fleet.Choose(e.watch); w.ID == worker.ID {
				pull.Repo = e.watch.Project.Repo
				mine.Pulls = append(mine.Pulls, pull)
			}
		}
		if preview := e.task.Preview; preview != nil && preview.Worker == worker.ID && len(mine.Previews) < maxPreviews {
			home, err := project.Get(ctx, s.Pool, worker.WorkspaceID, e.task.Project)
			if err != nil {
				return mine, err
			}
			w, _ := fleet.Worker(worker.ID)
			mine.Previews = append(mine.Previews, api.PreviewErrand{Preview: preview.Preview, Task: e.task.ID, Project: home, Consent: w.Consent(home.Slug)})
		}
	}
	encoded, err := json.Marshal(mine)
	mine.Tag = fmt.Sprintf("%.8x", sha256.Sum256(encoded))
	return mine, err
}

// Sweep ends the previews that are out of time or have lost their worker. It
// gives what the pull requests that the forge is to merge ask of a watcher.
func (s *Service) Sweep(ctx context.Context, workspaceID string) (watches []roster.Need, err error) {
	all, fleet, err := s.read(ctx, workspaceID)
	if err != nil {
		return nil, err
	}
	for _, e := range all {
		if pull, _ := e.task.Watched(); pull.Approved {
			watches = append(watches, e.watch)
		}
		if preview := e.task.Preview; preview != nil {
			if w, _ := fleet.Worker(preview.Worker); !fleet.Online(w) || fleet.Release(w.ID, e.task.Project) != "" || !preview.Until.After(fleet.Now) {
				if err := s.show(ctx, ledger.Server(workspaceID), e.task.ID, preview.ID, ""); err != nil {
					return nil, err
				}
			}
		}
	}
	return watches, nil
}

// change applies a rule to a task, and has workers look at their errands again if that changed it.
func (s *Service) change(ctx context.Context, who auth.Principal, id string, rule func(*ledger.Batch, *item.Item) error) (api.Item, error) {
	var changed bool
	task, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Item]{
		Items:      []string{id},
		Repeatable: true,
		Decide: func(b *ledger.Batch) (api.Item, error) {
			before := b.Items[id]
			if before == nil {
				return api.Item{}, api.NotFound("item", id)
			}
			err := rule(b, before)
			changed = b.Items[id] != before
			return b.Items[id].View(), err
		},
	})
	if err == nil && changed {
		_ = s.Hub.Wake(ctx, who.WorkspaceID, stream.TopicErrands) // one that misses it soon looks again by itself
	}
	return task, err
}

// ReportPull takes a worker's word on a task's pull request.
func (s *Service) ReportPull(ctx context.Context, who auth.Principal, id string, in api.PullReport) error {
	if err := cmp.Or(access.Check(who, access.Work), item.CheckPullReport(&in)); err != nil {
		return err
	}
	_, err := s.change(ctx, who, id, func(b *ledger.Batch, task *item.Item) error {
		if !who.Shared && who.PersonID != task.Sponsor {
			return api.Forbidden("This worker takes only its owner's tasks, so it can't report on this one.")
		}
		b.ReportPull(id, in)
		return nil
	})
	return err
}
