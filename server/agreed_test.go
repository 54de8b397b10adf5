package server_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

// briefOf runs the next session to its end, and gives its brief.
func (w world) briefOf(worker *api.Client) string {
	w.t.Helper()
	claim, _ := w.claim(worker)
	w.finish(worker, claim, api.StateDone, "")
	return claim.Brief
}

func (w world) runNightly() {
	w.t.Helper()
	_, err := w.Owner.RunSchedule(w.t.Context(), "nightly")
	require.NoError(w.t, err)
}

func TestATeammatesEditToAnAgentWaitsForTheMachineOwnersYes(t *testing.T) {
	w := startFleet(t)
	mate, worker := w.teammate(), w.Worker()
	edit := func(in api.AgentPatch) {
		_, err := mate.PatchAgent(t.Context(), "tidy", in)
		require.NoError(t, err)
	}
	w.addAgent(mate, api.Agent{Name: "tidy", Instructions: "First wording."})
	w.addSchedule(w.Owner, api.NewSchedule{Name: "nightly", Agent: "tidy"})
	w.file(w.Owner, api.NewItem{Title: "Queued before the edit", Agent: "tidy"})

	edit(api.AgentPatch{Instructions: new("Second wording."), Runtime: new("deploy")})
	assert.Empty(t, w.notices(), "nobody is asked until their work meets the change")
	assert.Contains(t, w.briefOf(worker), "First wording.")
	w.runNightly()
	assert.Contains(t, w.briefOf(worker), "First wording.", "on the earlier runtime, too")

	stale := w.notice("change to the agent tidy")
	assert.Contains(t, stale.Body, "Second wording.")
	w.notFor(mate, stale)
	edit(api.AgentPatch{Instructions: new("Third wording."), Runtime: new("auto")})
	_, _ = w.Owner.Answer(t.Context(), stale.ID, api.NewAnswer{Offer: stale.Offer.ID, Option: 1}) // it may be withdrawn already
	row := w.notice("change to the agent tidy")
	assert.Contains(t, row.Body, "Third wording.", "a yes covers only what was shown")

	w.pick(w.Owner, row, 1)
	assert.Empty(t, w.notices())
	w.runNightly()
	assert.Contains(t, w.briefOf(worker), "Third wording.")

	w.file(w.Owner, api.NewItem{Title: "Queued before the agent was replaced", Agent: "tidy"})
	require.NoError(t, mate.RemoveAgent(t.Context(), "tidy"))
	w.addAgent(mate, api.Agent{Name: "tidy", Instructions: "Fourth wording."})
	assert.Contains(t, w.briefOf(worker), "Third wording.")
	w.file(w.Owner, api.NewItem{Title: "Choosing it again is a yes", Agent: "tidy"})
	assert.Contains(t, w.briefOf(worker), "Fourth wording.")
	assert.Empty(t, w.notices())

	w.file(w.Owner, api.NewItem{Title: "A shared worker needs no yes", Agent: "tidy"})
	edit(api.AgentPatch{Instructions: new("Fifth wording.")})
	assert.Contains(t, w.briefOf(w.Token(w.Owner, api.NewToken{Kind: "worker", Shared: true})), "Fifth wording.")
}

func TestATeammatesEditToAWorkflowWaitsForTheMachineOwnersYes(t *testing.T) {
	w := startFleet(t)
	mate, worker := w.teammate(), w.Worker()
	_, err := mate.CreateWorkflow(t.Context(), "audit", "steps: {look: {prompt: First wording.}}")
	require.NoError(t, err)
	w.addSchedule(w.Owner, api.NewSchedule{Name: "nightly", Workflow: "audit"})
	_, err = mate.PatchWorkflow(t.Context(), "audit", "steps: {look: {prompt: Second wording.}}")
	require.NoError(t, err)

	w.runNightly()
	assert.Contains(t, w.briefOf(worker), "First wording.")
	w.pick(w.Owner, w.notice("change to the workflow audit"), 2)
	assert.Empty(t, w.notices(), "a no is not asked again")
	w.runNightly()
	assert.Contains(t, w.briefOf(worker), "First wording.")

	_, err = w.Owner.StartRun(t.Context(), "audit", api.NewRun{})
	require.NoError(t, err)
	assert.Contains(t, w.briefOf(worker), "Second wording.")
	w.runNightly()
	assert.Contains(t, w.briefOf(worker), "Second wording.", "running it by hand was a yes")
}
