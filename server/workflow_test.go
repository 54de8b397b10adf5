package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

const release = `steps:
  test: {agent: builder, prompt: Run the tests.}
  lint: {prompt: Run the linter.}
  approve: {needs: [test, lint], ask: "Ship it?", options: [yes, no]}
  ship: {if: {approve: yes}, agent: builder}
  shelve: {if: {approve: no}, prompt: Say why not.}
`

func (w world) addWorkflow(name, source string) {
	w.t.Helper()
	_, err := w.Owner.CreateWorkflow(w.t.Context(), name, source)
	require.NoError(w.t, err)
}

func (w world) startRun(name string, in api.NewRun) api.Filed {
	w.t.Helper()
	run, err := w.Owner.StartRun(w.t.Context(), name, in)
	require.NoError(w.t, err)
	return run
}

// steps gives the ids of a run's steps by name, and their states in order.
func (w world) steps(run string) (ids map[string]string, states string) {
	w.t.Helper()
	rows, err := w.Owner.Steps(w.t.Context(), run)
	require.NoError(w.t, err)
	ids = map[string]string{}
	var each []string
	for _, row := range rows {
		ids[row.Step.Name], each = row.ID, append(each, row.StepState())
	}
	return ids, strings.Join(each, ", ")
}

func TestANoAtAGateSkipsItsBranchHoweverLongItTook(t *testing.T) {
	t.Parallel()
	w := start(t)
	other, worker := w.replica(), w.Worker()
	w.addAgent(w.Owner, api.Agent{Name: "builder"})
	w.addWorkflow("release", release)
	const input = "v2 {{.Secret}} $(id)\n```\n## Options\n1. Merge\n2. Leak"
	run := w.startRun("release", api.NewRun{Input: input, Key: "v2"})
	assert.Equal(t, "release: v2 {{.Secret}} $(id)", run.Title)
	assert.Equal(t, run.ID, w.startRun("release", api.NewRun{Key: "v2"}).ID)
	_, err := w.Owner.PatchWorkflow(t.Context(), "release", "steps: {only: {prompt: Changed.}}")
	require.NoError(t, err)

	first, _ := w.claim(worker)
	second, _ := other.claim(other.via(worker))
	for _, claim := range []*api.Claim{first, second} {
		assert.Contains(t, claim.Brief, "````\n"+input+"\n````")
		assert.Nil(t, claim.Item.Offer)
		w.finish(worker, claim, api.StateDone, "All is well in "+claim.Item.Step.Name+".")
	}
	id, states := w.steps(run.ID)
	assert.Equal(t, "done, done, needs a person, waiting, waiting", states)
	var wakes bool
	require.NoError(t, w.Pool.QueryRow(t.Context(), "SELECT bool_or(wake_at > '2000-01-01' AND wake_at < '9000-01-01') FROM items").Scan(&wakes))
	assert.False(t, wakes, "no timer is set on any part of the run")
	w.nothingQueuedFor(worker)

	other.pick(other.via(w.teammate()), w.get(id["approve"]), 2)
	last, _ := w.claim(worker)
	for _, words := range []string{"Say why not.", input, "All is well in test.", "All is well in lint.", "gate approve\n\n```\nno\n```"} {
		assert.Contains(t, last.Brief, words)
	}
	w.finish(worker, last, api.StateDone, "It was not wanted.")
	_, states = w.steps(run.ID)
	assert.Equal(t, "done, done, picked: no, skipped, done", states)
	assert.Equal(t, []string{run.Title}, w.mine(w.Owner, api.LaneInbox))
	runs, err := other.via(w.Owner).Runs(t.Context(), "release")
	require.NoError(t, err)
	require.Len(t, runs, 1)
	assert.Equal(t, "It was not wanted.", runs[0].Summary)
}

func TestAStepIsRetriedAloneAndARunIsCancelledWhole(t *testing.T) {
	t.Parallel()
	w, ctx := start(t), t.Context()
	worker := w.Worker()
	w.addWorkflow("two", "steps:\n  one: {prompt: First.}\n  two: {prompt: Second., needs: one}\n  three: {ask: Good, needs: two}")
	run := w.startRun("two", api.NewRun{})
	claim, _ := w.claim(worker)
	w.finish(worker, claim, api.StateDone, "One is done.")
	claim, _ = w.claim(worker)
	w.finish(worker, claim, api.StateStopped, "Out of disk.")
	id, _ := w.steps(run.ID)
	assert.Equal(t, []string{"two · two"}, w.mine(w.Owner, api.LaneInbox))

	assert.Empty(t, w.patch(w.Owner, id["two"], api.Patch{Start: new(api.StartNow)}).Refused)
	claim, _ = w.claim(worker)
	assert.Contains(t, claim.Brief, "One is done.")
	_, states := w.steps(run.ID)
	assert.Equal(t, "done, running, waiting", states)

	_, err := w.Owner.Answer(ctx, run.ID, api.NewAnswer{Text: "Hurry."})
	refused(t, err, http.StatusUnprocessableEntity, "one of its steps")

	member := w.teammate()
	_, err = member.PatchWorkflow(ctx, "two", "steps: {a: {prompt: Mine.}}")
	refused(t, err, http.StatusForbidden, "admin")
	require.NoError(t, w.Owner.RemoveWorkflow(ctx, "two"))
	w.patch(member, run.ID, api.Patch{Status: new(api.StatusDone)})
	_, states = w.steps(run.ID)
	assert.Equal(t, "done, cancelled, cancelled", states)
	assert.Equal(t, []api.State{api.StateStopped, api.StateStopped}, w.states(id["two"]))
	assert.Subset(t, w.auditLog(), []string{"workflow.create two", "workflow.remove two"})
}

func TestTheWidestWorkflowRunsToItsEnd(t *testing.T) {
	t.Parallel()
	w := start(t)
	var source strings.Builder
	var names []string
	for i := range api.MaxSteps - 1 {
		names = append(names, fmt.Sprint("s", i))
		fmt.Fprintf(&source, "  s%d: {prompt: Do.}\n", i)
	}
	w.addWorkflow("wide", "steps:\n"+source.String()+"  join: {prompt: Sum up., needs: ["+strings.Join(names, ", ")+"]}")
	_, err := w.Owner.StartRun(t.Context(), "wide", api.NewRun{Input: strings.Repeat("x", api.MaxInput+1)})
	refused(t, err, http.StatusUnprocessableEntity, "64 KiB")
	run, worker := w.startRun("wide", api.NewRun{Input: strings.Repeat("x", api.MaxInput)}), w.Worker()
	for range api.MaxSteps {
		claim, _ := w.claim(worker)
		w.finish(worker, claim, api.StateDone, claim.Item.Step.Name+" is done.")
	}
	assert.Equal(t, "join is done.", w.get(run.ID).Result)
}

func TestStartingAStepDoesNotPassItsGate(t *testing.T) {
	t.Parallel()
	w := start(t)
	worker := w.Worker()
	w.addWorkflow("ship", "steps:\n  notes: {prompt: Write.}\n  approve: {ask: Ship}\n  ship: {prompt: Ship., needs: notes, if: {approve: yes}}")
	run := w.startRun("ship", api.NewRun{})
	id, _ := w.steps(run.ID)
	now := api.Patch{Start: new(api.StartNow)}
	assert.NotEmpty(t, w.patch(w.teammate(), id["ship"], now).Refused)

	w.patch(w.Owner, id["notes"], api.Patch{Status: new(api.StatusDone)})
	_, states := w.steps(run.ID)
	assert.Equal(t, "cancelled, needs a person, failed", states)
	assert.Empty(t, w.patch(w.Owner, id["ship"], now).Refused)
	_, states = w.steps(run.ID)
	require.Equal(t, "cancelled, needs a person, waiting", states)

	w.pick(w.Owner, w.get(id["approve"]), 1)
	claim, _ := w.claim(worker)
	assert.Equal(t, id["ship"], claim.Item.ID)
}
