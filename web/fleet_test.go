package web_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/roster"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web/browsertest"
)

func TestTheWorkersPageFollowsTheFleetAndControlsIt(t *testing.T) {
	s := start(t)
	_, err := s.Owner.CreateProject(t.Context(), api.Project{Slug: "billing"})
	require.NoError(t, err)
	tab := s.browse()
	s.show(tab, "/workers")
	tab.See(".workers", "No worker has called in yet")

	soon := time.Now().Add(2 * time.Hour)
	laptop := s.Token(s.Owner, api.NewToken{Kind: "worker", Name: "laptop"})
	status := api.WorkerStatus{
		Version: "1.2.0", Host: "laptop.local", Slots: 2, Labels: []string{"macos", "gpu"},
		Runtimes: []api.Runtime{{Name: "claude", Version: "2.1.4"}, {Name: "codex"}},
		Accounts: []api.ModelLogin{
			{Runtime: "claude", ID: "a", Email: "owner@example.com", Used: new(0.42), ResetsAt: soon},
			{Runtime: "claude", ID: "b", Email: "team@example.com", RestUntil: soon},
			{Runtime: "codex", ID: "c", Email: "owner@example.com", Projects: []string{"billing"}},
			{Runtime: "codex", ID: "d", Email: "ci@example.com", SignedOut: true, Remedy: "codex login"},
		},
		Unreachable: []api.Unreachable{{Project: "billing", Cause: "<b>Permission denied</b>"}},
	}
	_, err = laptop.ReportStatus(t.Context(), status)
	require.NoError(t, err)
	for _, text := range []string{
		"0 of 2 slots in use", "Intray 1.2.0", "Claude Code 2.1.4, Codex", "macos, gpu", "42%", "Resting", "Usage unknown",
		"Signed out", "codex login", "<b>Permission denied</b>",
	} {
		tab.See(".worker", text)
	}
	tab.Audit()

	fleet := func() api.Fleet {
		fleet, err := s.Owner.Fleet(t.Context())
		require.NoError(t, err)
		return fleet
	}
	tab.Click(`.worker [action$="/draining"] button`)
	tab.See(".worker", "drained")
	tab.Click(`.worker [action$="/active"] button`)
	tab.Miss(".worker", "drained")
	tab.Choose(`[action$="/pause"] select`, "billing")
	tab.Click(`[action$="/pause"] button`)
	tab.See(".paused", "The project billing is paused.")
	assert.Equal(t, []string{"billing"}, fleet().PausedProjects)
	tab.Click(".paused button")
	tab.Miss(".paused", "billing")
	tab.Click(`[action$="/pause"] button`)
	tab.See(".paused", "Everything is paused.")

	tab.Fill(`[name="task-cost"]`, "2.5")
	tab.Click("#caps button")
	tab.See("#toast", "Saved")
	want := roster.DefaultCaps()
	want.Task.Cost = 2.5
	assert.Equal(t, want, fleet().Caps)

	s.Person("member@example.com", servertest.Workspace, auth.RoleMember)
	tab = s.browseAs("member@example.com")
	s.show(tab, "/workers")
	tab.See(".paused", "Everything is paused.")
	assert.Zero(t, browsertest.Eval[int](tab, `document.querySelectorAll(".settings button, .settings input:enabled").length`))
}

func TestTheUsagePageTellsUnknownFromZero(t *testing.T) {
	s := start(t)
	for _, slug := range []string{"billing", "docs", "scripts"} {
		_, err := s.Owner.CreateProject(t.Context(), api.Project{Slug: slug})
		require.NoError(t, err)
	}
	tab := s.browse()
	s.show(tab, "/usage")
	tab.See(".settings", "No session has run")

	run := func(project string, daysAgo int, used *api.Usage) {
		task := s.file(s.Owner, api.NewItem{Title: "Work", Project: project})
		claim, _ := s.claim()
		_, err := s.worker.Finish(t.Context(), claim.ID, api.Finish{Outcome: api.StateDone, Usage: used})
		require.NoError(t, err)
		_, err = s.Pool.Exec(t.Context(), `UPDATE sessions SET started_at = started_at - $2::int * interval '24 hours',
			metered_at = renewed_at, worked = interval '10 minutes' WHERE item_id = $1`, task.ID, daysAgo)
		require.NoError(t, err)
	}
	run("billing", 20, &api.Usage{Tokens: 7_000_000, Cost: new(40.0)})
	run("billing", 3, &api.Usage{Tokens: 1_000_000, Cost: new(12.5)})
	run("billing", 1, &api.Usage{Tokens: 500_000})
	run("docs", 2, &api.Usage{Tokens: 2000, Cost: new(0.0)})
	run("scripts", 5, nil)

	s.show(tab, "/usage")
	cells := `[...document.querySelectorAll(".by-project td > span")].map(e => e.textContent)`
	assert.Equal(t, []string{"20m 0s", "1.5M", "$12.50 or more", "10m 0s", "2.0k", "$0.00", "10m 0s", "Unknown", "Unknown"}, browsertest.Eval[[]string](tab, cells))
	tab.See(".charts", "Unknown for 2 of 4 sessions")
	tab.Audit()
	tab.Click(`.periods [href$="30"]`)
	tab.See(".charts", "$52.50 or more")
	assert.Equal(t, http.StatusUnprocessableEntity, s.fetcher()(home+"/usage?days=9999").status)
}

func TestAWorkersOwnerAllowsAndRevokesCommandsOnItsPage(t *testing.T) {
	s := start(t)
	_, err := s.Owner.CreateProject(t.Context(), api.Project{Slug: "billing", Setup: "npm ci", Check: "npm test -- <b>all</b>"})
	require.NoError(t, err)
	_, err = s.Token(s.Owner, api.NewToken{Kind: "worker", Name: "laptop"}).ReportStatus(t.Context(), api.WorkerStatus{Lands: true})
	require.NoError(t, err)
	tab := s.browse()
	s.show(tab, "/workers")
	tab.See(".consent", "npm test -- <b>all</b>")
	tab.Audit()
	tab.Click(".consent button")
	tab.See(".consent", "Revoke")
	tab.Click(".consent button")
	tab.See(".consent", "Not allowed")
}
