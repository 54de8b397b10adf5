package api

import (
	"context"
	"net/http"
)

// Sessions lists a task's sessions.
func (c *Client) Sessions(ctx context.Context, id string) ([]Session, error) {
	reply, err := call[Sessions](ctx, c, request{method: http.MethodGet, url: c.Endpoint("items", id, "sessions")})
	return reply.Sessions, err
}

// ReadLog gives a run of a session's log.
func (c *Client) ReadLog(ctx context.Context, session string, q LogQuery) (Log, error) {
	query := params(map[string]any{"offset": q.Offset, "tail": q.Tail})
	return call[Log](ctx, c, request{method: http.MethodGet, url: c.Endpoint("sessions", session, "log"), query: query})
}

// Workers lists the workers that have called in.
func (c *Client) Workers(ctx context.Context) ([]Worker, error) {
	reply, err := call[Workers](ctx, c, request{method: http.MethodGet, url: c.Endpoint("workers")})
	return reply.Workers, err
}

// Claim takes a session from the queue. It gives nil if there was none in time.
func (c *Client) Claim(ctx context.Context, in ClaimRequest) (*Claim, error) {
	return call[*Claim](ctx, c, request{method: http.MethodPost, url: c.Endpoint("sessions", "claim"), body: in, wait: in.Wait})
}

// Heartbeat renews a session's lease. A 409 means that it is fenced.
func (c *Client) Heartbeat(ctx context.Context, session string, in Heartbeat) (News, error) {
	return call[News](ctx, c, request{method: http.MethodPost, url: c.Endpoint("sessions", session, "heartbeat"), body: in, wait: in.Wait})
}

// WriteLog adds lines to a session's log, also after the session has ended.
func (c *Client) WriteLog(ctx context.Context, session string, in Log) error {
	return c.do(ctx, request{method: http.MethodPost, url: c.Endpoint("sessions", session, "log"), body: in})
}

// Finish ends a session, and is safe to repeat. A 409 means that it was fenced,
// and that the server has kept the result as history.
func (c *Client) Finish(ctx context.Context, session string, in Finish) (Finished, error) {
	return call[Finished](ctx, c, request{method: http.MethodPost, url: c.Endpoint("sessions", session, "finish"), body: in})
}
