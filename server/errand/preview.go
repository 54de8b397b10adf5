package errand

import (
	"context"
	"fmt"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/checkpoint"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/item/prose"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/project"
	"github.com/intray/intray/server/roster"
)

// maxPreviews bounds the previews on one worker, since they take none of its slots.
const maxPreviews = 4

var errNoCommand = api.Conflict("This task has no project with a preview command. An admin can set one in the project's settings.")

// StartPreview has a worker that could run a task preview its checkpoint, or says why none can.
func (s *Service) StartPreview(ctx context.Context, who auth.Principal, id string) (api.Item, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Item{}, err
	}
	seen, _, err := ledger.State(ctx, s.Pool, who.WorkspaceID, id)
	if err != nil {
		return api.Item{}, err
	}
	worker, err := s.previewer(ctx, who.WorkspaceID, seen)
	if err != nil {
		return api.Item{}, err
	}
	stored, err := checkpoint.Latest(ctx, s.Pool, who.WorkspaceID, id)
	if err != nil {
		return api.Item{}, err
	}
	if stored == nil {
		return api.Item{}, api.Conflict("This task has no work to preview yet. Try again once its agent has made some.")
	}
	return s.change(ctx, who, id, func(b *ledger.Batch, task *item.Item) error {
		if task.Host() != seen.Host() || task.Project != seen.Project {
			return api.Conflict("The task changed meanwhile. Try again.")
		}
		return b.StartPreview(access.Actor(who), id, worker.ID, stored.Commit)
	})
}

func (s *Service) previewer(ctx context.Context, workspaceID string, task *item.Item) (w roster.Worker, err error) {
	if task.Project == "" {
		return w, errNoCommand
	}
	home, err := project.Get(ctx, s.Pool, workspaceID, task.Project)
	if err != nil {
		return w, err
	}
	if home.Preview == "" {
		return w, errNoCommand
	}
	fleet, err := s.Rosters.Get(ctx, s.Pool, workspaceID)
	if err != nil {
		return w, err
	}
	need := roster.NeedOf(task, home)
	need.Runtime = api.RuntimeMerge
	w, obstacle := fleet.Choose(need)
	if obstacle != nil {
		return w, api.Conflict("No worker can preview this now. %s", obstacle.Reason())
	}
	all, _, err := s.read(ctx, workspaceID)
	running := 0
	for _, e := range all {
		if e.task.Preview != nil && e.task.Preview.Worker == w.ID && e.task.ID != task.ID {
			running++
		}
	}
	if running >= maxPreviews {
		return w, api.Conflict("%s is running %d previews, which is the limit. Stop one first.", w.Name, maxPreviews)
	}
	return w, err
}

// StopPreview ends a task's preview, if it has one.
func (s *Service) StopPreview(ctx context.Context, who auth.Principal, id string) error {
	if err := access.Check(who, access.Decide); err != nil {
		return err
	}
	_, err := s.change(ctx, who, id, func(b *ledger.Batch, task *item.Item) error {
		if task.Preview != nil {
			b.ShowPreview(id, task.Preview.ID, "")
		}
		return nil
	})
	return err
}

// ReportPreview takes a worker's word that its preview is up, or has ended. A failure makes one row.
func (s *Service) ReportPreview(ctx context.Context, who auth.Principal, id string, in api.PreviewReport) error {
	task, err := s.previewed(ctx, who, id)
	if err != nil || task == nil || task.Preview.ID != in.ID {
		return err
	}
	switch {
	case in.URL != "":
		err = item.CheckAddress(in.URL)
	case in.Failure != "":
		_, err = s.Inbox.Notify(ctx, who.WorkspaceID, api.NewItem{
			Title: fmt.Sprintf("The preview of “%.200s” failed", task.Title), Key: "preview:" + id, Parent: id, Owner: task.Preview.By,
			Body: "Its command ended with an error.\n\n" + prose.Fence(item.Tail(in.Failure)),
		})
	}
	if err != nil {
		return err
	}
	return s.show(ctx, who, id, in.ID, in.URL)
}

// Checkpoint finds a task's checkpoint for the worker that is to preview it.
func (s *Service) Checkpoint(ctx context.Context, who auth.Principal, id string) (checkpoint.Stored, error) {
	task, err := s.previewed(ctx, who, id)
	if err != nil {
		return checkpoint.Stored{}, err
	}
	if task == nil {
		return checkpoint.Stored{}, api.Conflict("This worker has no preview of that task to run.")
	}
	return s.Checkpoints.Find(ctx, who.WorkspaceID, id)
}

// previewed gives a task if its preview is this worker's, or else nil.
func (s *Service) previewed(ctx context.Context, worker auth.Principal, id string) (*item.Item, error) {
	if err := access.Check(worker, access.Work); err != nil {
		return nil, err
	}
	task, _, err := ledger.State(ctx, s.Pool, worker.WorkspaceID, id)
	if err != nil || task.Preview == nil || task.Preview.Worker != worker.ID {
		return nil, err
	}
	return task, nil
}

func (s *Service) show(ctx context.Context, who auth.Principal, id, preview, url string) error {
	_, err := s.change(ctx, who, id, func(b *ledger.Batch, _ *item.Item) error {
		b.ShowPreview(id, preview, url)
		return nil
	})
	return err
}
