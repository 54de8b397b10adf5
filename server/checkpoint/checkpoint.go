// Package checkpoint keeps the latest snapshot of each task's work, so that any
// worker can carry the task on and a person can recover it. It never reads the bytes.
package checkpoint

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/checkpointdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
)

// Service is the checkpoint feature.
type Service struct {
	Pool     *pgxpool.Pool
	Ledger   *ledger.Ledger
	Announce func(workspaceID, task string) // tells browsers of a new checkpoint
}

// Stored is a checkpoint whose bytes can be read.
type Stored struct {
	api.Checkpoint
	workspaceID, id string
}

// Latest gives a task's checkpoint, or nil.
func Latest(ctx context.Context, conn checkpointdb.DBTX, workspaceID, task string) (*Stored, error) {
	row, err := checkpointdb.New(conn).CheckpointGet(ctx, workspaceID, task)
	if db.Missing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("find a checkpoint: %w", err)
	}
	return &Stored{api.Checkpoint{Base: row.Base, Commit: row.Commit, Size: row.Size, Epoch: row.Epoch, At: row.At.UTC()}, workspaceID, row.ID}, nil
}

// Describe gives a task's checkpoint, or refuses with 404.
func (s *Service) Describe(ctx context.Context, who auth.Principal, task string) (api.Checkpoint, error) {
	stored, err := s.ForReader(ctx, who, task)
	return stored.Checkpoint, err
}

// ForReader finds a task's checkpoint for somebody who may read the task.
func (s *Service) ForReader(ctx context.Context, who auth.Principal, task string) (Stored, error) {
	if err := access.Check(who, access.Read); err != nil {
		return Stored{}, err
	}
	return s.Find(ctx, who.WorkspaceID, task)
}

// ForWorker finds a task's checkpoint for the worker that holds its session.
func (s *Service) ForWorker(ctx context.Context, who auth.Principal, session string) (Stored, error) {
	if err := access.Check(who, access.Work); err != nil {
		return Stored{}, err
	}
	task, _, err := fence(ctx, s.Pool, who, session, false)
	if err != nil {
		return Stored{}, err
	}
	return s.Find(ctx, who.WorkspaceID, task)
}

// Find gives a task's checkpoint, or refuses with 404. Its caller checks who is asking.
func (s *Service) Find(ctx context.Context, workspaceID, task string) (Stored, error) {
	if !api.IsID(task) {
		return Stored{}, api.NotFound("item", task)
	}
	stored, err := Latest(ctx, s.Pool, workspaceID, task)
	if err != nil {
		return Stored{}, err
	}
	if stored == nil {
		expiry, err := Expiry(ctx, s.Pool, workspaceID, task)
		if err != nil {
			return Stored{}, err
		}
		return Stored{}, cmp.Or(expiry, api.NotFound("checkpoint of", task))
	}
	return *stored, nil
}

// Expiry explains why a task has no checkpoint, if that is because it expired. It is
// a 410 until the task is reopened, and then a 404, so that new work can start from nothing.
func Expiry(ctx context.Context, conn checkpointdb.DBTX, workspaceID, task string) (*api.Problem, error) {
	row, err := checkpointdb.New(conn).ExpiryGet(ctx, workspaceID, task)
	if db.Missing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("look for an expired checkpoint: %w", err)
	}
	status := http.StatusNotFound
	if row.Done {
		status = http.StatusGone
	}
	return api.Refuse(status, "This task's checkpoint and diff expired on %s. Whatever was merged or pushed is in the repository.", row.At.UTC().Format(time.DateOnly)), nil
}

// Past tells a worker what has become of tasks that it ran.
func (s *Service) Past(ctx context.Context, who auth.Principal, in api.PastQuery) (api.PastTasks, error) {
	if err := access.Check(who, access.Work); err != nil {
		return api.PastTasks{}, err
	}
	ids := slices.DeleteFunc(in.Tasks, func(id string) bool { return !api.IsID(id) })
	rows, err := checkpointdb.New(s.Pool).TaskListPast(ctx, who.WorkspaceID, ids, who.ID)
	if err != nil {
		return api.PastTasks{}, fmt.Errorf("read past tasks: %w", err)
	}
	tasks := make([]api.PastTask, len(rows))
	for i, row := range rows {
		tasks[i] = api.PastTask{ID: row.ID, Closed: row.Closed, Live: row.Live}
		if row.At != nil {
			tasks[i].Checkpoint = &api.Checkpoint{Base: *row.Base, Commit: *row.Commit, Size: *row.Size, Epoch: int(*row.Epoch), At: row.At.UTC()}
		}
	}
	return api.PastTasks{Tasks: tasks}, nil
}
