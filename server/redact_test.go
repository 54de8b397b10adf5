package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

// dump gives every row of every table as text.
func (w world) dump() string {
	w.t.Helper()
	var all string
	err := w.Pool.QueryRow(w.t.Context(), `SELECT schema_to_xml('public', true, false, '')::text ||
		coalesce((SELECT string_agg(convert_from(reply, 'UTF8'), ' ') FROM replies), '')`).Scan(&all)
	require.NoError(w.t, err)
	return all
}

func TestARedactedKeyIsNowhereInTheDatabaseOrTheStream(t *testing.T) {
	t.Parallel()
	const part = "zq7madeup"
	const key = "sk-" + part + `<"\` + "0123456789abcdefghijklmnopqrstuvwxyz"
	w := start(t)
	worker := w.Worker()
	stream := w.open(w.Owner, "GET", "/stream", "")
	defer stream.Body.Close()

	task := w.file(w.Owner.Once("k"), api.NewItem{Title: "Use " + key, Body: strings.Repeat("word ", 19) + key})
	claim, session := w.claim(worker)
	require.NoError(t, worker.WriteLog(t.Context(), claim.ID, api.Log{Lines: []string{"export KEY=" + key}}))
	ask := w.file(session, api.NewItem{Title: "Which?", Kind: api.KindQuestion, Body: key, Options: []api.Option{{Text: key}}})
	w.answer(w.Owner, ask.ID, api.NewAnswer{Offer: ask.Offer.ID, Option: 1, Text: strings.Repeat("x", 110) + key})
	w.finish(worker, claim, api.StateFailed, "Refused: "+key)
	w.patch(w.Owner, task.ID, api.Patch{Body: new("Rewritten.")})
	bystander := w.task("Bystander")
	_, err := w.Owner.CreateProject(t.Context(), api.Project{Slug: "app", Instructions: key})
	require.NoError(t, err)
	for name, content := range map[string]string{"across-two-pieces.txt": strings.Repeat(" ", 256<<10-10) + key, "clean.txt": "Clean."} {
		_, err = w.Owner.Upload(t.Context(), bystander.ID, name, strings.NewReader(content), int64(len(content)))
		require.NoError(t, err)
	}
	require.Len(t, w.search(api.ListQuery{Q: part}), 2)

	_, err = w.Owner.Redact(t.Context(), api.Redaction{Text: "sk-"})
	refused(t, err, http.StatusUnprocessableEntity, "8 characters")
	redacted, err := w.Owner.Redact(t.Context(), api.Redaction{Text: key + "\n"})
	require.NoError(t, err)
	assert.Equal(t, api.Redacted{Items: 2, Files: 1}, redacted)
	assert.NotContains(t, w.dump(), part)
	assert.Equal(t, "Use [redacted]", w.get(task.ID).Title)
	assert.Equal(t, bystander.Seq, w.get(bystander.ID).Seq)
	assert.Equal(t, []string{"Use [redacted]"}, w.search(api.ListQuery{Q: "rewritten"}))

	err = w.Owner.Stream(t.Context(), 0, func(changes []api.Change) error {
		assert.Equal(t, "Use [redacted]", changes[0].Item.Title)
		return assert.AnError
	})
	require.ErrorIs(t, err, assert.AnError)
	undone, err := w.Owner.Undo(t.Context(), task.ID)
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(undone.Body, "word [redacted]"))
}

func TestARedactedMessageGoesWholeAndLeavesOtherThreadsAlone(t *testing.T) {
	t.Parallel()
	w := start(t)
	worker, other := w.Worker(), w.file(w.Owner, api.NewItem{Title: "Other", Body: "hunter2", Start: api.StartLater})
	task, ask := w.asked(worker)
	w.answer(w.Owner, ask.ID, api.NewAnswer{Text: "hunter2"})
	events, err := w.Owner.Events(t.Context(), task.ID, api.EventQuery{Newest: true, Limit: 1})
	require.NoError(t, err)

	_, err = w.Owner.Redact(t.Context(), api.Redaction{Seq: events.Events[0].Seq})
	require.NoError(t, err)
	claim, _ := w.claim(worker)
	assert.NotContains(t, claim.Brief+w.thread(w.Owner, task.ID)+w.thread(w.Owner, ask.ID), "hunter2")
	assert.Equal(t, []string{"Other"}, w.search(api.ListQuery{Q: "hunter2"}))
	assert.Equal(t, "hunter2", w.get(other.ID).Body)
}
