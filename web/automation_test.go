package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

func TestAnAgentIsMadeScheduledAndChosenFromThePages(t *testing.T) {
	s := start(t)
	tab := s.browse()
	tab.Tolerate("422")
	s.show(tab, "/agents/new")
	tab.Fill(`#editor [name="name"]`, "triage")
	tab.Fill(`#editor [name="instructions"]`, "Sort <b>new</b> issues.")
	tab.Fill(`#editor [name="minutes"]`, "soon")
	s.ask("Does a refresh move the focus?")
	tab.See("#lane-inbox", "1")
	assert.Equal(t, "minutes", browsertest.Eval[string](tab, "document.activeElement.name"))
	tab.Click("#editor button")
	tab.See("#editor .refusal", "not a number")
	tab.Fill(`#editor [name="minutes"]`, "30")
	tab.Audit()
	tab.Click("#editor button")
	tab.See("#agent-triage", "issues.")
	agents, err := s.Owner.Agents(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 1800, agents[0].Timeout)

	s.show(tab, "/schedules/new?agent=triage")
	tab.Fill(`#editor [name="name"]`, "mornings")
	tab.Fill("#schedule-zone", "Asia/Tokyo")
	tab.Fill("#schedule-when", "0 9 30 2 *")
	tab.See("#schedule-preview", "never comes")
	tab.Fill("#schedule-when", "17 9 29 2 *")
	tab.See("#schedule-preview", "9:17")
	tab.Audit()
	tab.Click("#editor button")
	tab.See("#schedule-mornings", "Asia/Tokyo")
	tab.Live()
	tab.Click(`[action$="/pause"] button`)
	tab.See("#schedule-mornings", "Paused")
	tab.Click(`[action$="/run"] button`)
	tab.See("#thread h1", "mornings")
	tab.Live()
	tab.Fill("#property-agent input", "")
	tab.Press(browsertest.Enter)
	tab.See("#toast", "Agent: None")

	tab.Press("nSort these")
	tab.Choose("#compose-agent", "triage")
	tab.Submit()
	tab.See("#toast", "Filed")
	agentOf := map[string]string{}
	for _, row := range s.rows(api.LaneWorking) {
		agentOf[row.Title] = row.Agent
	}
	assert.Equal(t, map[string]string{"mornings": "", "Sort these": "triage"}, agentOf)
}

func TestAWorkflowIsWrittenRunAndFollowedOnThePages(t *testing.T) {
	s := start(t)
	tab := s.browse()
	tab.Tolerate("422")
	s.show(tab, "/workflows/new")
	example := browsertest.Eval[string](tab, `document.querySelector(".source").value`)
	tab.Fill(`#editor [name="name"]`, "change")
	tab.Fill(".source", example+"  report: {prompt: Tell., needs: [plan, biuld]}")
	tab.Click("#editor button")
	tab.See("#editor .refusal", `Line 12: there is no step named "biuld"`)
	tab.See("#source-line", "Line 12")
	tab.Fill(".source", example+"  report: {prompt: Tell., needs: [plan, build]}")
	tab.Click("#editor button")
	tab.See("#graph-plan", "build\nif yes")
	tab.Live()

	tab.Fill("#new-run textarea", "<img src=x>")
	tab.Click("#new-run button")
	tab.See("#lead", "<img src=x>")
	claim, _ := s.claim()
	tab.See("#graph-run", "plan\nrunning")
	s.finish(claim, api.StateStopped, "Out of disk.")
	tab.Click(".retry-step button")
	claim, _ = s.claim()
	s.finish(claim, api.StateDone, "Change two files.")
	tab.See("#graph-run", "approve\nneeds a person")
	tab.Audit()
	tab.Click(`[data-step="approve"]`)
	tab.See("#thread h1", "Go ahead with this plan?")

	s.show(tab, "/workflows/change/runs")
	tab.Audit()
	tab.Click("#runs form button")
	tab.See("#graph-run", "approve\ncancelled")
}
