package api

import (
	"context"
	"net/http"
)

// File files an item.
func (c *Client) File(ctx context.Context, in NewItem) (Filed, error) {
	return call[Filed](ctx, c, request{method: http.MethodPost, url: c.Endpoint("items"), body: in})
}

// List gives a page of rows.
func (c *Client) List(ctx context.Context, q ListQuery) (Page, error) {
	query := params(map[string]any{"lane": q.Lane, "scope": q.Scope, "project": q.Project, "q": q.Q, "limit": q.Limit, "cursor": q.Cursor})
	return call[Page](ctx, c, request{method: http.MethodGet, url: c.Endpoint("items"), query: query})
}

// Counts gives the number of items in each lane.
func (c *Client) Counts(ctx context.Context, q CountQuery) (Counts, error) {
	query := params(map[string]any{"scope": q.Scope, "project": q.Project})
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

// Stop ends a task's session. The task then waits in the inbox.
func (c *Client) Stop(ctx context.Context, id string) (Item, error) {
	return call[Item](ctx, c, request{method: http.MethodPost, url: c.Endpoint("items", id, "stop")})
}

// Comment adds words to an item's thread.
func (c *Client) Comment(ctx context.Context, id string, in NewComment) (Commented, error) {
	return call[Commented](ctx, c, request{method: http.MethodPost, url: c.Endpoint("items", id, "comments"), body: in})
}

// Mark changes the caller's own marks on an item.
func (c *Client) Mark(ctx context.Context, id string, in MarksPatch) (Marks, error) {
	return call[Marks](ctx, c, request{method: http.MethodPatch, url: c.Endpoint("items", id, "marks"), body: in})
}

// Redact removes text from the whole workspace.
func (c *Client) Redact(ctx context.Context, in Redaction) (Redacted, error) {
	return call[Redacted](ctx, c, request{method: http.MethodPost, url: c.Endpoint("redactions"), body: in})
}

// ParseTime gives the time that typed words mean.
func (c *Client) ParseTime(ctx context.Context, q TimeQuery) (Time, error) {
	query := params(map[string]any{"text": q.Text, "zone": q.Zone})
	return call[Time](ctx, c, request{method: http.MethodGet, url: c.Endpoint("time"), query: query})
}
