package api

import (
	"context"
	"io"
	"net/http"
)

// PutCheckpoint replaces the checkpoint of a session's task with the Size bytes
// of body, under Base and Commit. It works until the worker finishes the session
// or the task is claimed again, so also after a stop. Then it gives 409.
func (c *Client) PutCheckpoint(ctx context.Context, session string, in Checkpoint, body io.Reader) error {
	query := params(map[string]any{"base": in.Base, "commit": in.Commit})
	req := request{method: http.MethodPut, url: c.Endpoint("sessions", session, "checkpoint"), query: query}
	return c.transfer(ctx, req, body, in.Size, copyTo(io.Discard))
}

// GetCheckpoint copies to w the checkpoint of the task whose session this worker holds.
func (c *Client) GetCheckpoint(ctx context.Context, session string, w io.Writer) error {
	return c.transfer(ctx, request{method: http.MethodGet, url: c.Endpoint("sessions", session, "checkpoint")}, nil, 0, copyTo(w))
}

// TaskCheckpoint describes a task's checkpoint to a person. With none, it gives 404.
func (c *Client) TaskCheckpoint(ctx context.Context, task string) (Checkpoint, error) {
	return call[Checkpoint](ctx, c, request{method: http.MethodGet, url: c.Endpoint("items", task, "checkpoint")})
}

// DownloadCheckpoint copies a task's checkpoint to w, for a person.
func (c *Client) DownloadCheckpoint(ctx context.Context, task string, w io.Writer) error {
	return c.transfer(ctx, request{method: http.MethodGet, url: c.Endpoint("items", task, "checkpoint", "bundle")}, nil, 0, copyTo(w))
}

// PastTasks tells a worker what has become of up to 1,000 tasks that it ran.
func (c *Client) PastTasks(ctx context.Context, tasks []string) ([]PastTask, error) {
	reply, err := call[PastTasks](ctx, c, request{method: http.MethodPost, url: c.Endpoint("worker", "tasks"), body: PastQuery{Tasks: tasks}})
	return reply.Tasks, err
}
