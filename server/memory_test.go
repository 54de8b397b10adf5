package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func (w world) addNote(c *api.Client, in api.NewNote) api.Note {
	w.t.Helper()
	note, err := c.AddNote(w.t.Context(), in)
	require.NoError(w.t, err)
	return note
}

func (w world) editNote(c *api.Client, note api.Note, text string) api.Note {
	w.t.Helper()
	note, err := c.PatchNote(w.t.Context(), note.ID, api.NotePatch{Version: note.Version, Text: &text})
	require.NoError(w.t, err)
	return note
}

func (w world) notesFound(q api.MemoryQuery) (titles []string) {
	w.t.Helper()
	for {
		page, err := w.Owner.Notes(w.t.Context(), api.NoteQuery{MemoryQuery: q})
		require.NoError(w.t, err)
		for _, note := range page.Notes {
			titles = append(titles, note.Title)
		}
		if q.Cursor = page.Next; page.Next == "" {
			return titles
		}
	}
}

func (w world) noteHistory(id string) (versions []string) {
	w.t.Helper()
	for cursor := ""; ; {
		page, err := w.Owner.NoteHistory(w.t.Context(), id, cursor)
		require.NoError(w.t, err)
		for _, v := range page.Versions {
			versions = append(versions, fmt.Sprintf("%d %s %s: %s", v.Version, v.By, v.Action, v.Text))
		}
		if cursor = page.Next; cursor == "" {
			return versions
		}
	}
}

func statusOf[T any](_ T, err error) int { return api.StatusOf(err) }

// atOnce makes a call many times at once, and counts each status. Success is 0.
func atOnce(times int, call func(i int) int) map[int]int {
	var (
		calls    sync.WaitGroup
		mu       sync.Mutex
		statuses = map[int]int{}
	)
	for i := range times {
		calls.Go(func() {
			status := call(i)
			mu.Lock()
			defer mu.Unlock()
			statuses[status]++
		})
	}
	calls.Wait()
	return statuses
}

func TestANoteKeepsEveryVersionAndNoEditOverwritesAnother(t *testing.T) {
	t.Parallel()
	w, ctx := start(t), t.Context()
	w.addProject(api.Project{Slug: "shop"})
	in := api.NewNote{Title: " Deploy\ndays ", Text: "Tuesdays.\r\nNever Fridays.\r\n", Project: "shop"}
	note := w.addNote(w.Owner.Once("k"), in)
	assert.Equal(t, note, w.addNote(w.Owner.Once("k"), in))
	w.addNote(w.Owner, api.NewNote{Title: "Café hours", Text: "東京都の事務所"})
	for q, want := range map[api.MemoryQuery][]string{
		{Limit: 1}: {"Café hours", "Deploy days"}, {Project: "shop"}: {"Deploy days"}, {Q: "FRIDAY depl"}: {"Deploy days"},
		{Q: "cafe"}: {"Café hours"}, {Q: "京都"}: {"Café hours"}, {Q: "ridays"}: nil, {Q: "%"}: nil, {Q: "cafe friday"}: nil,
	} {
		assert.Equal(t, want, w.notesFound(q), q)
	}

	teammate := w.teammate()
	editors := []*api.Client{teammate, w.replica().via(teammate)}
	assert.Equal(t, map[int]int{0: 1, http.StatusConflict: 11}, atOnce(12, func(i int) int {
		return statusOf(editors[i%2].PatchNote(ctx, note.ID, api.NotePatch{Version: 1, Text: new("Mondays.")}))
	}))
	assert.Equal(t, http.StatusConflict, statusOf(w.Owner.RestoreNote(ctx, note.ID, api.NoteRestoration{Version: 1, To: 1})))
	require.NoError(t, w.Owner.RemoveNote(ctx, note.ID))
	assert.Empty(t, w.notesFound(api.MemoryQuery{Q: "deploy"}))
	note, err := w.Owner.RestoreNote(ctx, note.ID, api.NoteRestoration{Version: 3, To: 1})
	require.NoError(t, err)
	assert.Equal(t, []string{"Deploy days"}, w.notesFound(api.MemoryQuery{Q: "tuesday"}))
	assert.Equal(t, []string{
		"4 owner@example.com restored: Tuesdays.\nNever Fridays.", "3 owner@example.com removed: Mondays.",
		"2 teammate@example.com edited: Mondays.", "1 owner@example.com added: Tuesdays.\nNever Fridays.",
	}, w.noteHistory(note.ID))
	for i := range 21 {
		note = w.editNote(w.Owner, note, fmt.Sprint(i))
	}
	assert.Len(t, w.noteHistory(note.ID), 25)

	for _, bad := range []api.NewNote{
		{Title: " "},
		{Title: strings.Repeat("x", api.MaxNoteTitle+1)},
		{Title: "t", Text: strings.Repeat("x", api.MaxNoteText+1)},
		{Title: "t", Project: "none\x00"},
		{Title: "t", Changes: note.ID},
	} {
		assert.Equal(t, http.StatusUnprocessableEntity, statusOf(w.Owner.AddNote(ctx, bad)))
	}
	assert.Equal(t, http.StatusUnprocessableEntity, statusOf(w.Owner.PatchNote(ctx, note.ID, api.NotePatch{Text: new("No version.")})))
	assert.Equal(t, http.StatusUnprocessableEntity, statusOf(w.Owner.RestoreNote(ctx, note.ID, api.NoteRestoration{Version: 25, To: 1 << 40})))
	assert.Equal(t, http.StatusUnprocessableEntity, statusOf(w.Owner.Decisions(ctx, api.MemoryQuery{Cursor: "x"})))
	assert.Equal(t, http.StatusNotFound, statusOf(w.Owner.Note(ctx, "\x00")))
}

func TestAnAgentsNoteWaitsForAPersonAndReplacesNothing(t *testing.T) {
	t.Parallel()
	w, ctx := start(t), t.Context()
	w.addProject(api.Project{Slug: "shop"})
	ours := w.addNote(w.Owner, api.NewNote{Title: "Deploy days", Text: "Tuesdays."})
	task := w.file(w.Owner, api.NewItem{Title: "Look around", Project: "shop"})
	_, session := w.claim(w.Worker())
	agent := connect(t, session)
	agent.call("add_note", args{"title": "Tests need Redis", "text": "Port 6379.\U000E0041"}, false)
	agent.call("add_note", args{"title": "Deploy days", "text": "Any day.", "changes": ours.ID}, false)
	page, err := w.Owner.Notes(ctx, api.NoteQuery{})
	require.NoError(t, err)
	require.Len(t, page.Notes, 3)
	change, fact := page.Notes[0], page.Notes[1]
	assert.Equal(t, ours, page.Notes[2])
	assert.Equal(t, []string{api.NoteProposed, "shop", task.ID, "Port 6379.\uFFFD"}, []string{fact.State, fact.Project, fact.Task, fact.Text})
	assert.Contains(t, agent.call("search_memory", args{"q": "redis"}, false), `"state":"proposed"`)
	assert.Contains(t, agent.call("get_note", args{"id": ours.ID}, false), "Tuesdays.")
	assert.Contains(t, agent.call("add_note", args{"title": "t", "changes": fact.ID}, true), "proposed")

	// A confirmation holds only for the texts that its person has read.
	edited := w.editNote(w.teammate(), fact, "Port 6380.")
	assert.Equal(t, api.NoteProposed, edited.State)
	assert.Equal(t, http.StatusConflict, statusOf(w.Owner.ConfirmNote(ctx, fact.ID, api.NoteConfirmation{Version: 1})))
	fact, err = w.Owner.ConfirmNote(ctx, fact.ID, api.NoteConfirmation{Version: 2})
	require.NoError(t, err)
	assert.Equal(t, api.NoteConfirmed, fact.State)
	w.editNote(w.Owner, ours, "Wednesdays.")
	assert.Equal(t, http.StatusConflict, statusOf(w.Owner.ConfirmNote(ctx, change.ID, api.NoteConfirmation{Version: 1})))
	_, err = w.Owner.ConfirmNote(ctx, change.ID, api.NoteConfirmation{Version: 1, Replaces: 2})
	require.NoError(t, err)
	assert.Equal(t, []string{"3 owner@example.com confirmed: Any day.", "2 owner@example.com edited: Wednesdays."}, w.noteHistory(ours.ID)[:2])
	assert.Equal(t, []string{"Deploy days", "Tests need Redis"}, w.notesFound(api.MemoryQuery{}))
	require.NoError(t, w.Owner.RemoveNote(ctx, ours.ID))
	assert.Contains(t, agent.call("get_note", args{"id": ours.ID}, true), "removed")

	// Each task or token has ten proposals waiting at most, and the workspace 200.
	propose := func(c *api.Client) func(int) int {
		return func(int) int { return statusOf(c.AddNote(ctx, api.NewNote{Title: "More"})) }
	}
	assert.Equal(t, map[int]int{0: 10, http.StatusTooManyRequests: 5}, atOnce(15, propose(session)))
	for range 19 {
		require.Equal(t, map[int]int{0: 10}, atOnce(10, propose(w.Agent())))
	}
	last := propose(w.Agent())
	assert.Equal(t, http.StatusTooManyRequests, last(0))
	page, err = w.Owner.Notes(ctx, api.NoteQuery{State: api.NoteProposed})
	require.NoError(t, err)
	require.NoError(t, w.Owner.RemoveNote(ctx, page.Notes[0].ID))
	assert.Zero(t, last(0))
	assert.Contains(t, agent.call("search_memory", nil, false), "Tests need Redis")
}

func TestRedactionReachesNotesTheirHistoryAndDecisions(t *testing.T) {
	t.Parallel()
	const part = "zq7madeup"
	const key = "sk-" + part + `<"\` + "0123456789"
	w, ctx := start(t), t.Context()
	open := w.addNote(w.Owner.Once("a"), api.NewNote{Title: "Use " + key, Text: "It is " + key + "."})
	past := w.editNote(w.Owner, w.addNote(w.Owner, api.NewNote{Title: "Key", Text: key}), "In the vault.")
	declined := w.addNote(w.Agent().Once("b"), api.NewNote{Title: key})
	require.NoError(t, w.Owner.RemoveNote(ctx, declined.ID))
	ask := w.file(w.Agent(), api.NewItem{Title: "Rotate " + key + "?", Kind: api.KindQuestion, Body: "It is " + key + "."})
	w.answer(w.Owner, ask.ID, api.NewAnswer{Text: "Keep " + key})
	require.Len(t, w.decided(api.MemoryQuery{Q: part}), 1)

	redacted, err := w.Owner.Redact(ctx, api.Redaction{Text: key})
	require.NoError(t, err)
	assert.Equal(t, api.Redacted{Items: 1, Notes: 2}, redacted)
	assert.NotContains(t, w.dump(), part)
	assert.Equal(t, []string{"Rotate [redacted]?: Keep [redacted]"}, w.decided(api.MemoryQuery{Q: "rotate"}))
	assert.Equal(t, "1 owner@example.com added: [redacted]", w.noteHistory(past.ID)[2])
	assert.Equal(t, http.StatusConflict, statusOf(w.Owner.PatchNote(ctx, open.ID, api.NotePatch{Version: open.Version, Text: &open.Text})))
}
