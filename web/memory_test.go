package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

func TestANoteIsWrittenContestedRestoredAndChangedByAProposal(t *testing.T) {
	s, ctx := start(t), t.Context()
	tab := s.browse()
	tab.Tolerate("409")
	tab.Click("#to-knowledge")
	tab.See("main", "No notes yet.")
	tab.Click("#add-note")
	tab.See("h1", "New note")
	tab.Fill("#note-editor [name=title]", "Deploy days")
	tab.Fill("#note-editor [name=text]", "Only **Tuesdays**.")
	tab.Click("#note-editor .primary")
	tab.See("#note .prose strong", "Tuesdays")
	page, err := s.Owner.Notes(ctx, api.NoteQuery{})
	require.NoError(t, err)
	id := page.Notes[0].ID

	tab.Click("#note a.button")
	tab.See("h1", "Edit a note")
	tab.Fill("#note-editor [name=text]", "Mondays.")
	_, err = s.Owner.PatchNote(ctx, id, api.NotePatch{Version: 1, Text: new("Wednesdays.")})
	require.NoError(t, err)
	tab.Click("#note-editor .primary")
	tab.See("#note-editor .refusal", "now at version 2")
	tab.See("#note-editor pre", "Wednesdays.")
	assert.Equal(t, "Mondays.", browsertest.Eval[string](tab, `document.querySelector("#note-editor textarea").value`))
	tab.Audit()
	tab.Click("#note-editor .primary")
	tab.See("#note .prose", "Mondays.")
	tab.Live()
	tab.Click("#version-2 summary")
	tab.Click("#version-2 button")
	tab.See("#note .prose", "Wednesdays.")

	const hostile = "<img src=x onerror=alert(1)><!-- unseen -->"
	change, err := s.Agent().AddNote(ctx, api.NewNote{Title: "Any day", Text: hostile, Changes: id})
	require.NoError(t, err)
	s.show(tab, "/memory")
	tab.See("#note-"+change.ID, "Proposed change")
	tab.Audit()
	tab.Click("#note-" + change.ID + " a")
	tab.See("#note pre", hostile)
	tab.See("#original", "Wednesdays.")
	tab.Live()
	tab.Audit()
	tab.Click("#note .primary")
	tab.See("#version-5", "confirmed by")
	tab.Live()
	tab.Click("#note .danger")
	tab.See("main", "No notes yet.")
	tab.Click("#removed-notes")
	tab.See("#note-"+id, "Removed")

	for _, title := range []string{"Which store?", "Which port?"} {
		_, err := s.Owner.Answer(ctx, s.ask(title).ID, api.NewAnswer{Text: hostile})
		require.NoError(t, err)
	}
	s.show(tab, "/decisions")
	tab.See(".decisions", "Which port?")
	tab.Fill("#memory-search [name=q]", "stor")
	tab.Click("#memory-search button")
	tab.Wait(`location.search.includes("stor") && document.querySelectorAll(".decisions li").length === 1`)
	tab.See(".decisions .chosen", hostile)
	tab.Audit()
}
