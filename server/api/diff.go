package api

import (
	"context"
	"io"
	"net/http"
)

// MaxDiff is the most bytes of a diff that a worker sends. It cuts a longer one
// off there, and the server takes a diff of just that size to be incomplete.
const MaxDiff = 32 << 20

// DiffUpload describes the output of git diff-tree -p -M --full-index Base Commit.
type DiffUpload struct {
	Base   string // the last commit that Commit shares with the base branch
	Commit string // the checkpoint's
	Size   int64  // in bytes
}

// PutDiff stores what a checkpoint changes, for people to review. It is fenced
// as PutCheckpoint is, and safe to repeat.
func (c *Client) PutDiff(ctx context.Context, session string, in DiffUpload, patch io.Reader) error {
	query := params(map[string]any{"base": in.Base, "commit": in.Commit})
	req := request{method: http.MethodPut, url: c.Endpoint("sessions", session, "diff"), query: query}
	return c.transfer(ctx, req, patch, in.Size, copyTo(io.Discard))
}
