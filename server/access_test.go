package server_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
)

func TestAgentsWriteOnlyTheirOwnItemsAndNeverOverAPerson(t *testing.T) {
	t.Parallel()
	w := start(t)
	task := w.file(w.Owner, api.NewItem{Title: "A person's title", Body: "A person's body"})
	_, session := w.claim(w.Worker())
	patched := w.patch(session, task.ID, api.Patch{Title: new("Mine"), Body: new("Mine"), Note: new("Halfway."), Priority: new(api.PriorityUrgent)})
	var fields []string
	for _, refusal := range patched.Refused {
		fields = append(fields, refusal.Field)
	}
	assert.Equal(t, []string{"title", "body", "priority"}, fields)
	assert.Equal(t, []string{"A person's title", "A person's body", "Halfway."}, []string{patched.Item.Title, patched.Item.Body, patched.Item.Note})

	theirs := w.file(w.Agent(), question("Whose?"))
	for _, intruder := range []*api.Client{session, w.Agent()} {
		_, err := intruder.Patch(t.Context(), theirs.ID, api.Patch{Note: new("Mine")})
		refused(t, err, http.StatusForbidden, "only")
	}
	_, err := session.File(t.Context(), api.NewItem{Title: "Elsewhere", Parent: theirs.ID})
	refused(t, err, http.StatusForbidden, "own task")
}

func TestATokenNeverOutranksItsMakerAndDiesWithTheMembership(t *testing.T) {
	t.Parallel()
	w := start(t)
	admin := w.Person("admin@example.com", servertest.Workspace, auth.RoleAdmin)
	agent, shared := w.Token(admin, api.NewToken{Kind: "agent"}), w.Token(admin, api.NewToken{Kind: "worker", Shared: true})
	w.nothingQueuedFor(shared)
	w.file(agent, question("Still allowed?"))
	change := func(sql string) {
		_, err := w.Pool.Exec(t.Context(), sql+" WHERE role <> 'owner'")
		require.NoError(t, err)
		require.NoError(t, w.Guard.Recheck(t.Context()))
	}

	change("UPDATE members SET role = 'member'")
	w.task("The owner's")
	w.nothingQueuedFor(shared)
	change("UPDATE members SET role = 'viewer'")
	_, err := agent.File(t.Context(), question("And now?"))
	refused(t, err, http.StatusForbidden, "viewer")
	change("DELETE FROM members")
	_, err = agent.List(t.Context(), api.ListQuery{})
	refused(t, err, http.StatusUnauthorized, "ended")
}

func TestMineIsMyItemsAndTheUnowned(t *testing.T) {
	t.Parallel()
	w := start(t)
	teammate := w.teammate()
	w.task("The owner's")
	theirs, unowned := w.file(teammate, api.NewItem{Title: "The teammate's"}), w.file(w.Agent(), question("Anybody's?"))
	page, err := teammate.List(t.Context(), api.ListQuery{Scope: api.ScopeMine})
	require.NoError(t, err)
	require.Len(t, page.Items, 2)
	assert.Equal(t, []string{unowned.ID, theirs.ID}, []string{page.Items[0].ID, page.Items[1].ID})

	w.patch(teammate, unowned.ID, api.Patch{Owner: &theirs.Owner})
	counts, err := w.Owner.Counts(t.Context(), api.CountQuery{Scope: api.ScopeMine})
	require.NoError(t, err)
	assert.Equal(t, api.Counts{Working: 1}, counts)
}

func TestAWriteFromAnotherSitesPageIsRefused(t *testing.T) {
	t.Parallel()
	w := start(t)
	assert.Equal(t, http.StatusForbidden, w.raw(w.Owner, "POST", "/items", `{"title":"t"}`, "Sec-Fetch-Site", "same-site").status)
	assert.Equal(t, http.StatusForbidden, w.raw(w.Owner, "POST", "/items", `{"title":"t"}`, "Origin", "https://example.com").status)
	assert.Equal(t, http.StatusCreated, w.raw(w.Owner, "POST", "/items", `{"title":"t"}`, "Origin", w.URL).status)
}
