package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func TestOneCommandMakesAnAgentWithItsTriggersOrNothing(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve("--command", "brief="+m.script("grep -o 'Sort the issues'"))
	hooks := func() []api.Hook {
		all, err := m.owner().Hooks(t.Context())
		require.NoError(t, err)
		return all
	}
	assert.Contains(t, m.refuse("agent", "add", "triage", "--hook", "github", "--schedule", "at noon"), "nothing was made")
	assert.Empty(t, m.run("agent", "ls"))
	assert.Empty(t, hooks())

	made := m.pipe("Sort the issues.", "agent", "add", "triage", "--runtime", "brief", "--hook", "github", "--schedule", "every 6h")
	assert.Contains(t, made, "Next runs:")
	assert.Contains(t, made, hooks()[0].URL)
	for _, id := range []string{m.run("schedule", "run", "triage"), m.run("add", "--agent", "triage", "By hand")} {
		assert.Equal(t, "Sort the issues", awaitLane(t, m.owner(), id, api.LaneInbox).Summary)
	}
	m.run("schedule", "pause", "triage")
	assert.Regexp(t, `(?s)paused.*ran as`, m.run("schedule", "show", "triage"))

	m.run("agent", "rm", "triage")
	assert.Empty(t, m.run("schedule", "ls"))
	assert.Empty(t, hooks())
}

func TestAWorkflowRunsFromTheTerminal(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve("--command", "echo="+m.script("echo Done."))
	const source = "steps:\n  build: {runtime: echo}\n  approve: {ask: Ship it, needs: build}\n  ship: {runtime: echo, if: {approve: yes}}"
	m.pipe("steps: {first: {ask: Draft}}", "workflow", "save", "release", "-")
	assert.Equal(t, "release  (build, approve, ship)", m.pipe(source, "workflow", "save", "release", "-"))
	assert.Equal(t, source, m.run("workflow", "show", "release"))

	run := m.run("workflow", "run", "release", "--input", "v2")
	gate := runJSON[api.Rows](m, "workflow", "steps", run).Items[1]
	awaitLane(t, m.owner(), gate.ID, api.LaneInbox)
	assert.Contains(t, m.refuse("workflow", "retry", run, "ship"), "not stuck")
	m.run("answer", gate.ID, "1")
	assert.Equal(t, "Done.", awaitLane(t, m.owner(), run, api.LaneInbox).Summary)

	run = m.run("workflow", "run", "release")
	m.run("workflow", "cancel", run)
	assert.Contains(t, m.run("workflow", "steps", run), "ship  (cancelled)")
}
