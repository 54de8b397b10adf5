// Package review keeps what each checkpoint changes, as its worker reported it,
// and remembers which of those diffs each person has looked at.
package review

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/reviewdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/checkpoint"
)

// Service is the review feature.
type Service struct {
	Pool     *pgxpool.Pool
	Announce func(workspaceID, task string) // tells browsers of a new diff
}

// Diff is what one commit changes in its base. Its files come without their lines.
type Diff struct {
	Commit, Base string
	Partial      bool // more files changed than it lists
	At           time.Time
	Files        []File
}

// Review is a task's work, as one person is to read it.
type Review struct {
	Diff    // of Wanted, or else the newest; zero if the task has none
	Task    string
	Wanted  string       // the pinned commit, or else the checkpoint's
	Earlier string       // the commit that the person looked at before this one, if any
	Expiry  *api.Problem // why there is no diff any more
}

// Get gives the review of a task. Pinned is the commit that its merge option would land, if it has one.
func (s *Service) Get(ctx context.Context, who auth.Principal, task, pinned string) (Review, error) {
	r := Review{Task: task, Wanted: pinned}
	if err := mayRead(who, task); err != nil {
		return r, err
	}
	if pinned == "" {
		latest, err := checkpoint.Latest(ctx, s.Pool, who.WorkspaceID, task)
		if err != nil {
			return r, err
		}
		if latest == nil {
			r.Expiry, err = checkpoint.Expiry(ctx, s.Pool, who.WorkspaceID, task)
			return r, err
		}
		r.Wanted = latest.Commit
	}
	q := reviewdb.New(s.Pool)
	diffs, err := q.DiffList(ctx, who.WorkspaceID, task)
	if err != nil {
		return r, fmt.Errorf("list diffs: %w", err)
	}
	if len(diffs) == 0 {
		return r, nil
	}
	d := diffs[max(slices.IndexFunc(diffs, func(d reviewdb.DiffListRow) bool { return d.Commit == r.Wanted }), 0)]
	r.Diff = Diff{Commit: d.Commit, Base: d.Base, Partial: d.Partial, At: d.At}

	look, err := q.LookGet(ctx, who.WorkspaceID, task, who.PersonID)
	if err != nil && !db.Missing(err) {
		return r, fmt.Errorf("read the last look: %w", err)
	}
	if r.Earlier = look.Commit; look.Commit == r.Commit {
		r.Earlier = look.Earlier
	}
	r.Files, err = s.files(ctx, who.WorkspaceID, task, r.Commit)
	return r, err
}

// Look notes that a person has opened the diff of a commit.
func (s *Service) Look(ctx context.Context, who auth.Principal, task, commit string) error {
	if err := mayRead(who, task); err != nil {
		return err
	}
	if !who.IsPerson() { // an agent's token names its maker, who has seen nothing
		return api.Forbidden("Only a person's looks at a diff are noted.")
	}
	found, err := reviewdb.New(s.Pool).LookPut(ctx, who.PersonID, who.WorkspaceID, task, api.Clean(commit))
	if err != nil {
		return fmt.Errorf("note a look: %w", err)
	}
	if found == 0 {
		return api.NotFound("diff of", commit)
	}
	return nil
}

func mayRead(who auth.Principal, task string) error {
	if err := access.Check(who, access.Read); err != nil {
		return err
	}
	if !api.IsID(task) {
		return api.NotFound("item", task)
	}
	return nil
}
