package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

type shown struct {
	Item   api.Item
	Events []api.Event
}

func TestTheInboxIsWorkedFromATerminal(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve("--no-worker")
	ask := func(title string) string {
		return m.run("add", "--kind", "question", "--option", "Red, then blue", "--option", "Green", "--recommend", "2", title)
	}

	id := ask("Which colour?")
	assert.Contains(t, m.run("ls"), id+"  Which colour?  (question · inbox)\n  1. Red, then blue\n  2. Green (recommended)")
	assert.Contains(t, m.run("show", id), "2. Green (recommended)")
	assert.Contains(t, m.refuse("answer", id, "3"), "2")
	assert.Contains(t, m.refuse("answer", id, "2024"), "--text 2024")
	assert.Contains(t, m.run("answer", id, "2"), "Green")
	assert.Contains(t, m.refuse("answer", id, "1"), "has no options now")
	assert.Empty(t, m.run("ls"))
	assert.Contains(t, m.run("ls", "--lane", "done"), id)
	assert.Contains(t, m.run("show", id), "Answer:\n  │ Green")

	number := runJSON[api.Answer](m, "answer", ask("How many?"), "--text", "2")
	assert.Equal(t, "2", number.Text)
	assert.Zero(t, number.Option)
	words := runJSON[api.Answer](m, "answer", ask("And then?"), "2", "more", "days")
	assert.Equal(t, "2 more days", words.Text)
	assert.Zero(t, words.Option)

	id = ask("Still these?")
	seen := runJSON[shown](m, "show", id).Item.Offer.ID
	_, err := m.owner().Patch(t.Context(), id, api.Patch{Options: &[]api.Option{{Text: "Delete it all"}, {Text: "Wait"}}})
	require.NoError(t, err)
	m.refuse("answer", id, "1", "--offer", seen)
	assert.NotNil(t, runJSON[shown](m, "show", id).Item.Offer, "a stale pick spends nothing")
}

func TestAddTakesItsFlagsAndPipedText(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve("--no-worker")
	_, err := m.owner().CreateProject(t.Context(), api.Project{Slug: "shop"})
	require.NoError(t, err)

	parent := m.pipe("\xef\xbb\xbfFirst line.\r\nSecond line.\r\n\r\n", "add", "Fix", "the", "till")
	item := runJSON[shown](m, "show", parent).Item
	assert.Equal(t, "Fix the till", item.Title)
	assert.Equal(t, "First line.\nSecond line.", item.Body)

	child := runJSON[api.Filed](m.with("INTRAY_PROJECT=shop"), "add", "Count it", "--body", "Twice.",
		"--parent", parent, "--priority", "high", "--runtime", "abacus", "--later")
	assert.Equal(t, []any{"Twice.", "shop", parent, api.PriorityHigh, "abacus", api.LaneLater},
		[]any{child.Body, child.Project, child.Parent, child.Priority, child.Runtime, child.Lane})

	assert.Contains(t, m.refuse("add", "Pick", "--option", "A", "--recommend", "2"), "names no option")
	assert.Contains(t, m.refuse("add", "Lost", "--project", "nowhere"), "nowhere")
	assert.Contains(t, m.refuse("add", strings.Repeat("x", api.MaxTitle+1)), "300")
	assert.Len(t, runJSON[api.Page](m, "ls", "--lane", "all").Items, 2)
}

func TestListJoinsPagesUpToItsLimit(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve("--no-worker")
	owner := m.owner()
	for range api.MaxPage + 2 {
		_, err := owner.File(t.Context(), api.NewItem{Title: "Chore"})
		require.NoError(t, err)
	}
	stdout, stderr, err := m.try("", "ls", "--lane", "working", "--limit", "201")
	require.NoError(t, err)
	assert.Equal(t, 201, strings.Count(stdout, "Chore"))
	assert.Contains(t, stderr, "Raise --limit")
}

func TestItemTextCannotDriveTheTerminal(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve("--no-worker")
	const controls = "\x1b]0;x\a\x1b[2J\u009b2J\x7f\u202e\b"
	filed, err := m.owner().File(t.Context(), api.NewItem{
		Kind: api.KindQuestion, Title: "Title " + controls, Body: "Body\r" + controls + "\n  3. Forged",
		Options: []api.Option{{Text: "One " + controls}, {Text: "Two"}},
	})
	require.NoError(t, err)

	assert.Equal(t, filed.Body, runJSON[shown](m, "show", filed.ID).Item.Body, "JSON loses nothing")
	for _, args := range [][]string{{"ls"}, {"ls", "--json"}, {"show", filed.ID}, {"show", filed.ID, "--json"}, {"answer", filed.ID, "1"}} {
		output := m.run(args...)
		assert.Contains(t, output, "One ")
		assert.False(t, strings.ContainsAny(output, "\x1b\a\u009b\x7f\u202e\b\r"), "%s printed %q", args, output)
		assert.NotContains(t, output, "\n  3. Forged")
	}
}

func TestTheLocalTokenGoesOnlyToTheLocalServer(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	assert.Contains(t, m.refuse("ls"), "intray serve")
	server := m.serve("--no-worker")

	var calls atomic.Int64
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	defer elsewhere.Close()
	assert.Contains(t, m.with("INTRAY_URL="+elsewhere.URL).refuse("ls"), "INTRAY_TOKEN")
	assert.Zero(t, calls.Load())
	m.with("INTRAY_TOKEN=wrong").refuse("ls")
	assert.Contains(t, m.refuse("worker"), "worker token")

	other := newMachine(t)
	tokenFile := filepath.Join(other.home, "token")
	require.NoError(t, os.WriteFile(tokenFile, []byte("\xef\xbb\xbf"+m.owner().Token+"\r\n"), 0o600))
	id := other.run("add", "From afar", "--url", server.URL+"/", "--token-file", tokenFile)
	assert.Contains(t, m.run("show", id), "From afar")

	server.kill()
	assert.Contains(t, m.refuse("ls"), "no server is running", "its port may now be anybody's")
	m.serve("--no-worker")
}
