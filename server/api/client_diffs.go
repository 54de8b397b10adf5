package api

import (
	"context"
	"io"
	"net/http"
)

// PutDiff stores what a checkpoint changes, for people to review. It is fenced
// as PutCheckpoint is, and safe to repeat.
func (c *Client) PutDiff(ctx context.Context, session string, in DiffUpload, patch io.Reader) error {
	query := params(map[string]any{"base": in.Base, "commit": in.Commit})
	req := request{method: http.MethodPut, url: c.Endpoint("sessions", session, "diff"), query: query}
	return c.transfer(ctx, req, patch, in.Size, copyTo(io.Discard))
}

// Diff gives a task's work as a list of files, or one file's patch.
func (c *Client) Diff(ctx context.Context, task string, q DiffQuery) (Diff, error) {
	query := params(map[string]any{"commit": q.Commit, "path": q.Path, "new": q.New})
	return call[Diff](ctx, c, request{method: http.MethodGet, url: c.Endpoint("items", task, "diff"), query: query})
}

// LookAtDiff notes that the caller has read the diff of a commit.
func (c *Client) LookAtDiff(ctx context.Context, task, commit string) error {
	return c.do(ctx, request{method: http.MethodPost, url: c.Endpoint("items", task, "diffs", commit, "look")})
}
