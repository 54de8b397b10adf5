package checkpoint

import (
	"context"
	"errors"
	"io"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/checkpointdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
)

// Contribute replaces the checkpoint of a task with the work of the person who has
// taken it over. What a teammate replaces is kept, in case the sponsor refuses their commits.
func (s *Service) Contribute(ctx context.Context, who auth.Principal, task string, in api.Checkpoint, content io.Reader) error {
	if err := access.Check(who, access.Decide); err != nil {
		return err
	}
	taken, _, err := ledger.State(ctx, s.Pool, who.WorkspaceID, task)
	if err != nil {
		return err
	}
	if err := taken.HeldBy(who.PersonID); err != nil {
		return err
	}
	return s.store(ctx, who, task, in, content, func(b *ledger.Batch) error {
		before := b.Items[task]
		if err := b.Contribute(access.Actor(who), task); err != nil {
			return err
		}
		if !before.HoldsTeammatesWork() && b.Items[task].HoldsTeammatesWork() {
			b.Effect(func(ctx context.Context) error {
				q := checkpointdb.New(b.DB)
				return errors.Join(q.CheckpointDeleteKept(ctx, b.WorkspaceID, task), q.CheckpointKeep(ctx, b.WorkspaceID, task))
			})
		}
		return nil
	})
}

// Revert puts a task's checkpoint back to what it was before a teammate's commits.
func Revert(b *ledger.Batch, task string) {
	b.Effect(func(ctx context.Context) error {
		q := checkpointdb.New(b.DB)
		return errors.Join(q.CheckpointDelete(ctx, b.WorkspaceID, task), q.CheckpointRevert(ctx, b.WorkspaceID, task))
	})
}
