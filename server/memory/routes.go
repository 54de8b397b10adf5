package memory

import (
	"context"
	"net/http"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

type historyInput struct {
	route.Target
	Cursor string `query:"cursor" doc:"The next of the page before."`
}

// Routes adds the calls on notes and decisions to the API.
func (s *Service) Routes(a *route.API) {
	const notes = route.Workspace + "/notes"
	route.Add(a, route.Call{Name: "list-notes", Route: "GET " + notes, Summary: "List or search notes"},
		func(ctx context.Context, who auth.Principal, in *api.NoteQuery) (api.Notes, error) {
			return s.Notes(ctx, who, *in)
		})
	route.Add(a, route.Call{Name: "add-note", Route: "POST " + notes, Summary: "Add or propose a note", Status: http.StatusCreated},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.NewNote }) (api.Note, error) {
			return s.Add(ctx, who, in.Body)
		})
	route.Add(a, route.Call{Name: "get-note", Route: "GET " + notes + "/{id}", Summary: "Get a note"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Note, error) {
			return s.Note(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "patch-note", Route: "PATCH " + notes + "/{id}", Summary: "Edit a note"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.NotePatch]) (api.Note, error) {
			return s.Patch(ctx, who, in.ID, in.Body)
		})
	route.AddEmpty(a, route.Call{Name: "remove-note", Route: "DELETE " + notes + "/{id}", Summary: "Remove a note, or decline a proposal"},
		func(ctx context.Context, who auth.Principal, in *route.Target) error {
			return s.Remove(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "confirm-note", Route: "POST " + notes + "/{id}/confirm", Summary: "Confirm an agent's note"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.NoteConfirmation]) (api.Note, error) {
			return s.Confirm(ctx, who, in.ID, in.Body)
		})
	route.Add(a, route.Call{Name: "restore-note", Route: "POST " + notes + "/{id}/restore", Summary: "Bring back a note's earlier version"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.NoteRestoration]) (api.Note, error) {
			return s.Restore(ctx, who, in.ID, in.Body)
		})
	route.Add(a, route.Call{Name: "list-note-versions", Route: "GET " + notes + "/{id}/history", Summary: "List a note's versions"},
		func(ctx context.Context, who auth.Principal, in *historyInput) (api.NoteHistory, error) {
			return s.History(ctx, who, in.ID, in.Cursor)
		})
	route.Add(a, route.Call{Name: "list-decisions", Route: "GET " + route.Workspace + "/decisions", Summary: "List or search decisions"},
		func(ctx context.Context, who auth.Principal, in *api.MemoryQuery) (api.TeamDecisions, error) {
			return s.Decisions(ctx, who, *in)
		})
}
