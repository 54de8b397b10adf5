package review

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/jackc/pgx/v5"
	"github.com/labstack/echo/v4"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/reviewdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/checkpoint"
	"github.com/intray/intray/server/route"
)

// keptDiffs is how many of a task's newest diffs stay, besides those that people last looked at.
const keptDiffs = 3

// Routes adds the reading and the upload of diffs to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "get-diff", Route: "GET /w/{workspace}/items/{id}/diff", Summary: "Read what a task's work changes"}, s.diff)
	route.AddEmpty(a, route.Call{Name: "look-at-diff", Route: "POST /w/{workspace}/items/{id}/diffs/{commit}/look", Summary: "Note that I have read a diff"}, s.look)
	a.AddRaw(route.Call{
		Name: "put-diff", Route: "PUT /w/{workspace}/sessions/{id}/diff",
		Summary: "Store the body as what the checkpoint ?commit= changes in ?base=",
	}, "It is stored.", func(c echo.Context) error {
		r := c.Request()
		size := r.ContentLength
		if size < 0 || size > maxKept {
			size = maxKept
		}
		if err := route.Hold(c, route.Sender(c), size); err != nil {
			return err
		}
		route.Allow(c, route.UploadTimeout)
		in := api.DiffUpload{Base: c.QueryParam("base"), Commit: c.QueryParam("commit"), Size: r.ContentLength}
		if err := s.Put(r.Context(), route.Caller(r.Context()), c.Param("id"), in, r.Body); err != nil {
			return err
		}
		return c.NoContent(http.StatusOK)
	})
}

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
