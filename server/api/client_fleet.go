package api

import (
	"context"
	"net/http"
)

// ReportStatus tells the server how this worker is.
func (c *Client) ReportStatus(ctx context.Context, in WorkerStatus) (Orders, error) {
	return call[Orders](ctx, c, request{method: http.MethodPut, url: c.Endpoint("worker", "status"), body: in})
}

// Orders gives what ReportStatus would, without replacing the worker's status.
func (c *Client) Orders(ctx context.Context) (Orders, error) {
	return call[Orders](ctx, c, request{method: http.MethodGet, url: c.Endpoint("worker", "orders")})
}

// SetWorkerMode pauses, drains or resumes a worker.
func (c *Client) SetWorkerMode(ctx context.Context, id string, mode WorkerMode) error {
	return c.do(ctx, request{method: http.MethodPatch, url: c.Endpoint("workers", id), body: WorkerPatch{Mode: mode}})
}

// Fleet gives the pauses and the caps.
func (c *Client) Fleet(ctx context.Context) (Fleet, error) {
	return call[Fleet](ctx, c, request{method: http.MethodGet, url: c.Endpoint("fleet")})
}

// Pause pauses or resumes a project, or everything.
func (c *Client) Pause(ctx context.Context, in Pause) error {
	return c.do(ctx, request{method: http.MethodPut, url: c.Endpoint("fleet", "pause"), body: in})
}

// SetCaps replaces all the caps.
func (c *Client) SetCaps(ctx context.Context, in Caps) error {
	return c.do(ctx, request{method: http.MethodPut, url: c.Endpoint("fleet", "caps"), body: in})
}

// Usage gives what was used, by day and project.
func (c *Client) Usage(ctx context.Context, q UsageQuery) (UsageReport, error) {
	return call[UsageReport](ctx, c, request{method: http.MethodGet, url: c.Endpoint("usage"), query: params(map[string]any{"days": q.Days})})
}
