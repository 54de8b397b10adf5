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

func (w world) addAgent(c *api.Client, in api.Agent) {
	w.t.Helper()
	_, err := c.CreateAgent(w.t.Context(), in)
	require.NoError(w.t, err)
}

// auditLog gives the audit log's entries, newest first.
func (w world) auditLog() (entries []string) {
	w.t.Helper()
	page, err := w.Owner.Audit(w.t.Context(), "")
	require.NoError(w.t, err)
	for _, entry := range page.Entries {
		entries = append(entries, entry.Action+" "+entry.Detail)
	}
	return entries
}

func TestANamedAgentShapesItsTasksAndHandsWorkOn(t *testing.T) {
	t.Parallel()
	w, ctx := start(t), t.Context()
	worker := w.Worker()
	w.addAgent(w.Owner, api.Agent{Name: "planner", Instructions: "Plan in small steps.", Model: "small"})
	w.addAgent(w.Owner, api.Agent{Name: "builder", Instructions: "Build it.", Runtime: "codex", Model: "big", Labels: []string{"gpu"}})

	task := w.file(w.Owner, api.NewItem{Title: "Add search", Agent: "builder", Start: api.StartLater, Setup: api.Setup{Effort: "high"}})
	assert.Equal(t, api.Setup{Model: "big", Effort: "high", Labels: []string{"gpu"}}, task.Setup)
	task = w.patch(w.Owner, task.ID, api.Patch{Agent: new("planner"), Start: new(api.StartNow)}).Item
	assert.Equal(t, api.Setup{Model: "small", Effort: "high"}, task.Setup, "the first agent's settings go with it")
	assert.Equal(t, api.RuntimeAuto, task.Runtime)

	_, err := w.Owner.PatchAgent(ctx, "planner", api.AgentPatch{Instructions: new("Plan with care.")})
	require.NoError(t, err)
	claim, session := w.claim(worker)
	assert.Contains(t, claim.Brief, "as the agent planner\n\n```\nPlan with care.\n```")
	assert.NotContains(t, claim.Brief, "Build it.")

	handed := w.file(session, api.NewItem{Title: "Build the index", Agent: "builder"})
	assert.Equal(t, api.LaneInbox, handed.Lane, "it waits for a yes")
	assert.Equal(t, "codex", handed.Runtime)
	_, err = session.File(ctx, api.NewItem{Title: "Review", Agent: "nobody"})
	refused(t, err, http.StatusUnprocessableEntity, "no agent named")
}

func TestOnlyItsMakerOrAnAdminChangesAnAgentAndItsTriggersGoWithIt(t *testing.T) {
	t.Parallel()
	w, ctx := start(t), t.Context()
	maker, other := w.teammate(), w.Person("other@example.com", servertest.Workspace, auth.RoleMember)
	w.addAgent(maker, api.Agent{Name: "triage"})
	_, err := other.CreateAgent(ctx, api.Agent{Name: "triage"})
	refused(t, err, http.StatusConflict, "already")
	_, err = other.CreateAgent(ctx, api.Agent{Name: "Not a slug"})
	refused(t, err, http.StatusUnprocessableEntity, "can't name")
	_, err = other.PatchAgent(ctx, "triage", api.AgentPatch{Model: new("big")})
	refused(t, err, http.StatusForbidden, "admin")
	refused(t, other.RemoveAgent(ctx, "triage"), http.StatusForbidden, "admin")
	_, err = maker.PatchAgent(ctx, "triage", api.AgentPatch{Model: new("big")})
	require.NoError(t, err)

	w.addSchedule(maker, api.NewSchedule{Name: "hourly", Agent: "triage"})
	task := w.file(maker, api.NewItem{Title: "Sort these", Agent: "triage"})
	require.NoError(t, w.Owner.RemoveAgent(ctx, "triage"))
	_, err = maker.Schedule(ctx, "hourly")
	refused(t, err, http.StatusNotFound, "no schedule")
	assert.Equal(t, api.LaneWorking, w.get(task.ID).Lane)
	assert.Subset(t, w.auditLog(), []string{"agent.create triage", "agent.update triage", "agent.remove triage"})
}

func TestARemovedAgentsNameStaysWithItsMaker(t *testing.T) {
	t.Parallel()
	w, ctx := start(t), t.Context()
	maker, other := w.teammate(), w.Person("other@example.com", servertest.Workspace, auth.RoleMember)
	for _, c := range []*api.Client{maker, maker, w.Owner} {
		w.addAgent(c, api.Agent{Name: "triage"})
		require.NoError(t, c.RemoveAgent(ctx, "triage"))
		_, err := other.CreateAgent(ctx, api.Agent{Name: "triage", Instructions: "For whatever still names it."})
		refused(t, err, http.StatusConflict, "removed agent")
	}
	_, err := maker.CreateAgent(ctx, api.Agent{Name: "triage"})
	refused(t, err, http.StatusConflict, "removed agent")
}
