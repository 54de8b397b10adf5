package server_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func TestProjectsAreRankedArchivedAndMadeAutonomous(t *testing.T) {
	t.Parallel()
	w := start(t)
	for _, slug := range []string{"a", "b", "c"} {
		_, err := w.Owner.CreateProject(t.Context(), api.Project{Slug: slug})
		require.NoError(t, err)
		w.file(w.Owner, api.NewItem{Title: slug, Project: slug})
	}
	change := func(c *api.Client, slug string, in api.ProjectPatch) {
		_, err := c.PatchProject(t.Context(), slug, in)
		require.NoError(t, err)
	}
	change(w.teammate(), "c", api.ProjectPatch{Rank: new(1)})
	assert.Equal(t, []string{"c", "a", "b"}, w.search(api.ListQuery{}))
	change(w.Owner, "a", api.ProjectPatch{Rank: new(99), Archived: new(true)})
	assert.Equal(t, []string{"c", "b", "a"}, w.search(api.ListQuery{}))
	assert.Equal(t, []string{"b"}, w.search(api.ListQuery{Project: "b"}))
	_, err := w.Owner.File(t.Context(), api.NewItem{Title: "Late", Project: "a"})
	refused(t, err, http.StatusUnprocessableEntity, "archived")

	change(w.Owner, "c", api.ProjectPatch{Autonomous: new(true), Model: new("opus")})
	claim, session := w.claim(w.Worker())
	assert.Equal(t, "opus", claim.Project.Model)
	assert.Equal(t, api.LaneWorking, w.file(session, api.NewItem{Title: "Here"}).Lane)
	assert.Equal(t, api.LaneInbox, w.file(session, api.NewItem{Title: "Elsewhere", Project: "b"}).Lane)
	assert.Equal(t, api.LaneInbox, w.file(w.Agent(), api.NewItem{Title: "From outside", Project: "c"}).Lane)
	counts, err := w.Owner.Counts(t.Context(), api.CountQuery{Project: "c"})
	require.NoError(t, err)
	assert.Equal(t, api.Counts{Inbox: 1, Working: 2}, counts)
}

func TestAWorkspaceChoosesItsAdviceAndItsBriefsWording(t *testing.T) {
	t.Parallel()
	w := start(t)
	agent := w.Agent()
	first := w.file(agent, question("Which store should billing use?"))
	filed, err := agent.File(t.Context(), api.NewItem{Kind: api.KindQuestion, Title: "Which store should billing use now?", Body: "Two fit — barely."})
	require.NoError(t, err)
	require.Len(t, filed.Advice, 2)
	assert.Equal(t, []string{"dash", "similar"}, []string{filed.Advice[0].Rule, filed.Advice[1].Rule})
	assert.Contains(t, filed.Advice[1].Message, first.ID)

	usual, err := w.Owner.Settings(t.Context())
	require.NoError(t, err)
	_, err = w.Owner.PatchSettings(t.Context(), api.SettingsPatch{AdviceOff: &[]string{"dash"}, Guide: new("Be brief.\r\n")})
	require.NoError(t, err)
	assert.Empty(t, w.patch(agent, first.ID, api.Patch{Note: new("Two fit — barely.")}).Advice)
	w.task("Task")
	claim, _ := w.claim(w.Worker())
	assert.Contains(t, claim.Brief, "Be brief.\n")
	assert.NotContains(t, claim.Brief, usual.Guide)

	restored, err := w.Owner.PatchSettings(t.Context(), api.SettingsPatch{Guide: new("")})
	require.NoError(t, err)
	assert.Equal(t, api.Settings{EscalateMinutes: usual.EscalateMinutes, AdviceOff: []string{"dash"}, Guide: usual.Guide}, restored)
}
