package api

import (
	"context"
	"io"
	"net/http"
)

// Take pauses a task for the caller to work on. The session that this stops is
// Saving until its worker has sent its last checkpoint.
func (c *Client) Take(ctx context.Context, task string) (Item, error) {
	return call[Item](ctx, c, request{method: http.MethodPost, url: c.Endpoint("items", task, "take")})
}

// UploadCheckpoint replaces the checkpoint of a task that the caller has taken, as PutCheckpoint does for a session.
func (c *Client) UploadCheckpoint(ctx context.Context, task string, in Checkpoint, body io.Reader) error {
	query := params(map[string]any{"base": in.Base, "commit": in.Commit})
	req := request{method: http.MethodPut, url: c.Endpoint("items", task, "checkpoint"), query: query}
	return c.transfer(ctx, req, body, in.Size, copyTo(io.Discard))
}

// Give hands a task that the caller has taken back to its agent.
func (c *Client) Give(ctx context.Context, task string, in Give) (Item, error) {
	return call[Item](ctx, c, request{method: http.MethodPost, url: c.Endpoint("items", task, "give"), body: in})
}

// StartPreview has a worker preview a task's checkpoint. The address comes later, in the task's row.
func (c *Client) StartPreview(ctx context.Context, task string) (Item, error) {
	return call[Item](ctx, c, request{method: http.MethodPost, url: c.Endpoint("items", task, "preview")})
}

// StopPreview ends a task's preview, if it has one.
func (c *Client) StopPreview(ctx context.Context, task string) error {
	return c.do(ctx, request{method: http.MethodDelete, url: c.Endpoint("items", task, "preview")})
}

// SetConsent gives, or takes back, the caller's consent to a project's commands on a worker of theirs.
func (c *Client) SetConsent(ctx context.Context, worker string, in Consent) error {
	return c.do(ctx, request{method: http.MethodPut, url: c.Endpoint("workers", worker, "consent"), body: in})
}

// Errands gives this worker's errands, once they differ from those seen or the wait is over.
func (c *Client) Errands(ctx context.Context, q ErrandQuery) (Errands, error) {
	query := params(map[string]any{"seen": q.Seen, "wait": q.Wait})
	return call[Errands](ctx, c, request{method: http.MethodGet, url: c.Endpoint("worker", "errands"), query: query, wait: q.Wait})
}

// PreviewCheckpoint copies to w the checkpoint of a task that this worker is to preview.
func (c *Client) PreviewCheckpoint(ctx context.Context, task string, w io.Writer) error {
	return c.transfer(ctx, request{method: http.MethodGet, url: c.Endpoint("worker", "previews", task, "checkpoint")}, nil, 0, copyTo(w))
}

// ReportPreview says that a preview is up or has ended. It is safe to repeat.
func (c *Client) ReportPreview(ctx context.Context, task string, in PreviewReport) error {
	return c.do(ctx, request{method: http.MethodPut, url: c.Endpoint("worker", "previews", task), body: in})
}

// ReportPull says how a task's pull request stands. It is safe to repeat.
func (c *Client) ReportPull(ctx context.Context, task string, in PullReport) error {
	return c.do(ctx, request{method: http.MethodPut, url: c.Endpoint("worker", "pulls", task), body: in})
}
