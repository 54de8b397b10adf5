package api

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"
)

// TransferTimeout bounds the upload or download of a checkpoint.
const TransferTimeout = 15 * time.Minute

// PutCheckpoint replaces the checkpoint of a session's task with the Size bytes
// of body, under Base and Commit. It works until the worker finishes the session
// or the task is claimed again, so also after a stop. Then it gives 409.
func (c *Client) PutCheckpoint(ctx context.Context, session string, in Checkpoint, body io.Reader) error {
	query := params(map[string]any{"base": in.Base, "commit": in.Commit})
	req := request{method: http.MethodPut, url: c.Endpoint("sessions", session, "checkpoint"), query: query}
	return c.carry(ctx, req, body, in.Size, io.Discard)
}

// GetCheckpoint copies to w the checkpoint of the task whose session this worker holds.
func (c *Client) GetCheckpoint(ctx context.Context, session string, w io.Writer) error {
	return c.carry(ctx, request{method: http.MethodGet, url: c.Endpoint("sessions", session, "checkpoint")}, nil, 0, w)
}

// TaskCheckpoint describes a task's checkpoint to a person. With none, it gives 404.
func (c *Client) TaskCheckpoint(ctx context.Context, task string) (Checkpoint, error) {
	return call[Checkpoint](ctx, c, request{method: http.MethodGet, url: c.Endpoint("items", task, "checkpoint")})
}

// DownloadCheckpoint copies a task's checkpoint to w, for a person.
func (c *Client) DownloadCheckpoint(ctx context.Context, task string, w io.Writer) error {
	return c.carry(ctx, request{method: http.MethodGet, url: c.Endpoint("items", task, "checkpoint", "bundle")}, nil, 0, w)
}

// PastTasks tells a worker what has become of up to 1,000 tasks that it ran.
func (c *Client) PastTasks(ctx context.Context, tasks []string) ([]PastTask, error) {
	reply, err := call[PastTasks](ctx, c, request{method: http.MethodPost, url: c.Endpoint("worker", "tasks"), body: PastQuery{Tasks: tasks}})
	return reply.Tasks, err
}

// carry is a call that sends or receives plain bytes.
func (c *Client) carry(ctx context.Context, req request, body io.Reader, size int64, reply io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, TransferTimeout)
	defer cancel()
	outgoing, err := c.build(ctx, req)
	if err != nil {
		return err
	}
	if body != nil {
		outgoing.Body, outgoing.GetBody, outgoing.ContentLength = io.NopCloser(body), nil, size
		outgoing.Header.Set("Content-Type", "application/octet-stream")
		outgoing.Header.Set("Expect", "100-continue") // so that a refusal costs no upload
	}
	response, err := c.httpClient().Do(outgoing)
	if err != nil {
		return fmt.Errorf("reach the server: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return readProblem(response)
	}
	if _, err := io.Copy(reply, response.Body); err != nil {
		return fmt.Errorf("read the server's reply: %w", err)
	}
	return nil
}
