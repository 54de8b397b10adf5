package api

import (
	"context"
	"net/http"
)

// Notes lists or searches the notes.
func (c *Client) Notes(ctx context.Context, q NoteQuery) (Notes, error) {
	query := params(map[string]any{"q": q.Q, "project": q.Project, "limit": q.Limit, "cursor": q.Cursor, "state": q.State, "changes": q.Changes})
	return call[Notes](ctx, c, request{method: http.MethodGet, url: c.Endpoint("notes"), query: query})
}

// AddNote adds a note. An agent's is a proposal.
func (c *Client) AddNote(ctx context.Context, in NewNote) (Note, error) {
	return call[Note](ctx, c, request{method: http.MethodPost, url: c.Endpoint("notes"), body: in})
}

// Note gives one note, with its whole text.
func (c *Client) Note(ctx context.Context, id string) (Note, error) {
	return call[Note](ctx, c, request{method: http.MethodGet, url: c.Endpoint("notes", id)})
}

// PatchNote edits a note.
func (c *Client) PatchNote(ctx context.Context, id string, in NotePatch) (Note, error) {
	return call[Note](ctx, c, request{method: http.MethodPatch, url: c.Endpoint("notes", id), body: in})
}

// ConfirmNote accepts a proposal, and gives the note that then holds its text.
func (c *Client) ConfirmNote(ctx context.Context, id string, in NoteConfirmation) (Note, error) {
	return call[Note](ctx, c, request{method: http.MethodPost, url: c.Endpoint("notes", id, "confirm"), body: in})
}

// RestoreNote brings an earlier version back.
func (c *Client) RestoreNote(ctx context.Context, id string, in NoteRestoration) (Note, error) {
	return call[Note](ctx, c, request{method: http.MethodPost, url: c.Endpoint("notes", id, "restore"), body: in})
}

// RemoveNote puts a note away with its history, or deletes a proposal.
func (c *Client) RemoveNote(ctx context.Context, id string) error {
	return c.do(ctx, request{method: http.MethodDelete, url: c.Endpoint("notes", id)})
}

// NoteHistory gives a page of a note's versions.
func (c *Client) NoteHistory(ctx context.Context, id, cursor string) (NoteHistory, error) {
	query := params(map[string]any{"cursor": cursor})
	return call[NoteHistory](ctx, c, request{method: http.MethodGet, url: c.Endpoint("notes", id, "history"), query: query})
}

// Decisions lists or searches what the team has decided.
func (c *Client) Decisions(ctx context.Context, q MemoryQuery) (TeamDecisions, error) {
	query := params(map[string]any{"q": q.Q, "project": q.Project, "limit": q.Limit, "cursor": q.Cursor})
	return call[TeamDecisions](ctx, c, request{method: http.MethodGet, url: c.Endpoint("decisions"), query: query})
}
