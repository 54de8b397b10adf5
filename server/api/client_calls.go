package api

import (
	"context"
	"net/http"
)

// Me says what the client's token is. It needs no workspace, and names the token's.
func (c *Client) Me(ctx context.Context) (Identity, error) {
	return call[Identity](ctx, c, request{method: http.MethodGet, url: c.root() + "/me"})
}

// CreateToken makes a credential.
func (c *Client) CreateToken(ctx context.Context, in NewToken) (Token, error) {
	return call[Token](ctx, c, request{method: http.MethodPost, url: c.Endpoint("tokens"), body: in})
}

// RevokeToken ends a credential.
func (c *Client) RevokeToken(ctx context.Context, id string) error {
	_, err := call[struct{}](ctx, c, request{method: http.MethodDelete, url: c.Endpoint("tokens", id)})
	return err
}

// CreateProject adds a project, ranked last.
func (c *Client) CreateProject(ctx context.Context, in Project) (Project, error) {
	return call[Project](ctx, c, request{method: http.MethodPost, url: c.Endpoint("projects"), body: in})
}

// PatchProject changes a project.
func (c *Client) PatchProject(ctx context.Context, slug string, in ProjectPatch) (Project, error) {
	return call[Project](ctx, c, request{method: http.MethodPatch, url: c.Endpoint("projects", slug), body: in})
}

// Projects lists the projects in rank order.
func (c *Client) Projects(ctx context.Context) ([]Project, error) {
	reply, err := call[Projects](ctx, c, request{method: http.MethodGet, url: c.Endpoint("projects")})
	return reply.Projects, err
}

// File files an item.
func (c *Client) File(ctx context.Context, in NewItem) (Filed, error) {
	return call[Filed](ctx, c, request{method: http.MethodPost, url: c.Endpoint("items"), body: in})
}

// List gives a page of rows.
func (c *Client) List(ctx context.Context, q ListQuery) (Page, error) {
	query := params(map[string]any{"lane": q.Lane, "scope": q.Scope, "q": q.Q, "limit": q.Limit, "cursor": q.Cursor})
	return call[Page](ctx, c, request{method: http.MethodGet, url: c.Endpoint("items"), query: query})
}

// Counts gives the number of items in each lane.
func (c *Client) Counts(ctx context.Context, scope Scope) (Counts, error) {
	query := params(map[string]any{"scope": scope})
	return call[Counts](ctx, c, request{method: http.MethodGet, url: c.Endpoint("counts"), query: query})
}

// Get gives a whole item.
func (c *Client) Get(ctx context.Context, id string) (Item, error) {
	return call[Item](ctx, c, request{method: http.MethodGet, url: c.Endpoint("items", id)})
}

// Patch changes an item.
func (c *Client) Patch(ctx context.Context, id string, in Patch) (Patched, error) {
	return call[Patched](ctx, c, request{method: http.MethodPatch, url: c.Endpoint("items", id), body: in})
}

// Answer answers an item.
func (c *Client) Answer(ctx context.Context, id string, in NewAnswer) (Answer, error) {
	return call[Answer](ctx, c, request{method: http.MethodPost, url: c.Endpoint("items", id, "answers"), body: in})
}

// Answers gives an item's answers, waiting for one if asked to.
func (c *Client) Answers(ctx context.Context, id string, q AnswerQuery) ([]Answer, error) {
	query := params(map[string]any{"after": q.After, "wait": q.Wait})
	reply, err := call[Answers](ctx, c, request{method: http.MethodGet, url: c.Endpoint("items", id, "answers"), query: query, wait: q.Wait})
	return reply.Answers, err
}

// Undo takes back the caller's last action on an item.
func (c *Client) Undo(ctx context.Context, id string) (Item, error) {
	return call[Item](ctx, c, request{method: http.MethodPost, url: c.Endpoint("items", id, "undo")})
}

// Events gives a page of an item's thread.
func (c *Client) Events(ctx context.Context, id string, q EventQuery) (Events, error) {
	query := params(map[string]any{"limit": q.Limit, "cursor": q.Cursor, "newest": q.Newest})
	return call[Events](ctx, c, request{method: http.MethodGet, url: c.Endpoint("items", id, "events"), query: query})
}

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
	_, err := call[struct{}](ctx, c, request{method: http.MethodPost, url: c.Endpoint("sessions", session, "log"), body: in})
	return err
}

// Finish ends a session, and is safe to repeat. A 409 means that it was fenced,
// and that the server has kept the result as history.
func (c *Client) Finish(ctx context.Context, session string, in Finish) (Finished, error) {
	return call[Finished](ctx, c, request{method: http.MethodPost, url: c.Endpoint("sessions", session, "finish"), body: in})
}
