package review

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/reviewdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/checkpoint"
)

// keptDiffs is how many of a task's newest diffs stay, besides those that people last looked at.
const keptDiffs = 3

// Put stores the diff of a session's checkpoint. It stays outside the ledger: a
// diff is found by its commit, so one that races a claim displaces nothing.
func (s *Service) Put(ctx context.Context, who auth.Principal, session string, in api.DiffUpload, patch io.Reader) error {
	task, err := checkpoint.Admit(ctx, s.Pool, who, session, in.Base, in.Commit)
	if err != nil {
		return err
	}
	if in.Size > api.MaxDiff {
		return api.Refuse(http.StatusRequestEntityTooLarge, "A diff may have at most %d MiB. Send just that much of it.", api.MaxDiff>>20)
	}
	files, partial, err := parse(patch)
	if err != nil {
		return err
	}
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		diff := reviewdb.DiffPutParams{WorkspaceID: who.WorkspaceID, ItemID: task, Commit: in.Commit, Base: in.Base, Partial: partial}
		if err := store(ctx, reviewdb.New(tx), diff, files); err != nil {
			return fmt.Errorf("store a diff: %w", err)
		}
		_, err := checkpoint.Admit(ctx, tx, who, session, in.Base, in.Commit) // the upload may have outlasted the session
		return err
	})
	if err == nil {
		s.Announce(who.WorkspaceID, task)
	}
	return err
}

func store(ctx context.Context, q *reviewdb.Queries, d reviewdb.DiffPutParams, files []File) error {
	rows := make([]reviewdb.FileAddParams, len(files))
	for n, f := range files {
		rows[n] = f.row(d.WorkspaceID, d.ItemID, d.Commit, n)
	}
	if err := cmp.Or(q.DiffPut(ctx, d), q.FileClear(ctx, d.WorkspaceID, d.ItemID, d.Commit)); err != nil {
		return err
	}
	_, err := q.FileAdd(ctx, rows)
	return cmp.Or(err, q.DiffPrune(ctx, d.WorkspaceID, d.ItemID, keptDiffs))
}
