package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/db/queuedb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/checkpoint"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/project"
	"github.com/intray/intray/server/roster"
)

// setupRest is how long a worker gets none of a project's tasks after its set-up has failed there.
const setupRest = time.Hour

// merging gives the projects in which a merge is running, or is being claimed in this batch.
func merging(ctx context.Context, b *ledger.Batch) (map[string]bool, error) {
	return ledger.Memo(b, "merging", func() (map[string]bool, error) {
		projects, err := queuedb.New(b.DB).ProjectListMerging(ctx, b.WorkspaceID, api.RuntimeMerge)
		if err != nil {
			return nil, fmt.Errorf("list the merges under way: %w", err)
		}
		busy := map[string]bool{}
		for _, slug := range projects {
			busy[slug] = true
		}
		return busy, nil
	})
}

// loadCheckpoint tells the rules of a task's checkpoint, if its session's report turns on that.
func loadCheckpoint(ctx context.Context, b *ledger.Batch, task *item.Item, in api.Finish) error {
	if in.Failure == nil {
		if in.Outcome != api.StateDone || task.Project == "" || !b.OffersMerge(task.ID) {
			return nil
		}
		if home, err := project.Get(ctx, b.DB, b.WorkspaceID, task.Project); home.Repo == "" {
			return err
		}
	}
	stored, err := checkpoint.Latest(ctx, b.DB, b.WorkspaceID, task.ID)
	if stored != nil {
		b.Checkpoints[task.ID] = stored.Commit
	}
	return err
}

// setupHold gives the hold for a set-up that failed with none of the task's work in the
// checkout. Every other task would fail there too, so they share one row and wait.
func setupHold(b *ledger.Batch, worker auth.Principal, task *item.Item, failure *api.Failure) *roster.Hold {
	if failure == nil || task.Merge != nil || b.Checkpoints[task.ID] != "" {
		return nil
	}
	return &roster.Hold{Kind: roster.Setup, Subject: roster.Pair(task.Project, worker.ID), Until: new(b.Now.Add(setupRest)), Detail: failure.Output}
}

// impose stores a hold, if there is one, with the batch.
func impose(b *ledger.Batch, hold *roster.Hold) {
	if hold != nil {
		b.Effect(func(ctx context.Context) error {
			q := fleetdb.New(b.DB)
			return errors.Join(hold.Put(ctx, q, b.WorkspaceID), q.FleetAdvance(ctx, b.WorkspaceID))
		})
	}
}

// credit names the people behind a claim in a repository.
func (c *claimant) credit(ctx context.Context, claim *api.Claim, task *item.Item) (err error) {
	if merge := task.Merge; merge != nil {
		claim.Merge = &api.Merge{Commit: merge.Offer.Commit, By: api.Author{Name: merge.By.Name}}
		by, err := c.author(ctx, merge.By.ID)
		if err != nil {
			return err
		}
		if by != nil {
			claim.Merge.By = *by
		}
	}
	if claim.Project != nil && claim.Project.Repo != "" {
		claim.Author, err = c.author(ctx, task.Sponsor)
	}
	return err
}

// author gives nil for somebody who has left.
func (c *claimant) author(ctx context.Context, person string) (*api.Author, error) {
	row, err := queuedb.New(c.Pool).AuthorGet(ctx, c.who.WorkspaceID, person)
	if db.Missing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("find an author: %w", err)
	}
	return new(api.Author(row)), nil
}
