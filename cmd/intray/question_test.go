package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

// asker asks in its first session, and in later ones gives its brief as the result.
const asker = `
brief=$(cat)
if [ -e asked ]; then
	printf '%s\n' "$brief"
else
	touch asked
	intray add --kind question --option Tabs --option Spaces --recommend 1 "How to indent?" >&2
fi`

// awaitQuestion files a task for the asker and waits until its first session has ended.
func awaitQuestion(m *machine) (task, question string) {
	m.t.Helper()
	task = m.run("add", "--runtime", "asker", "Format the code")
	awaitLane(m.t, m.owner(), task, api.LaneLater)
	return task, awaitRow(m.t, m.owner(), func(row api.Row) bool { return row.Parent == task }).ID
}

func assertOneFollowUp(m *machine, task, question, answer string) {
	m.t.Helper()
	assert.Contains(m.t, awaitLane(m.t, m.owner(), task, api.LaneInbox).Result, answer)

	sessions, err := m.owner().Sessions(m.t.Context(), task)
	require.NoError(m.t, err)
	require.Len(m.t, sessions, 2)
	assert.Equal(m.t, []api.State{api.StateDone, api.StateDone}, []api.State{sessions[0].State, sessions[1].State})
	answers, err := m.owner().Answers(m.t.Context(), question, api.AnswerQuery{})
	require.NoError(m.t, err)
	require.Len(m.t, answers, 1)
	assert.Equal(m.t, api.ReceiptHandled, answers[0].Receipt)
}

func TestAnAnswerAcknowledgedJustBeforeSIGKILLGetsOneFollowUp(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.serve("--no-worker")
	command := "--command=asker=" + m.script(asker)
	worker := m.worker(m.owner(), command)
	task, question := awaitQuestion(m)
	worker.interrupt() // so that the follow-up exists only in the database

	_, err := m.owner().Answer(t.Context(), question, api.NewAnswer{Text: "Three spaces, oddly."})
	server.kill()
	require.NoError(t, err)

	m.serve("--no-worker")
	m.worker(m.owner(), command)
	assertOneFollowUp(m, task, question, "Three spaces, oddly.")
}

func TestAWorkerThatOutlivesTheServerRunsTheFollowUpOnce(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	// The kill may swallow a claim's reply, and that session has to lapse.
	flags := []string{"--no-worker", "--lease=3s"}
	server := m.serve(flags...)
	runs := filepath.Join(m.home, "runs")
	m.worker(m.owner(), "--command=asker="+m.script("echo run >>'"+runs+"'"+asker))
	task, question := awaitQuestion(m)

	_, err := m.owner().Answer(t.Context(), question, api.NewAnswer{Text: "Three spaces, oddly."})
	server.kill()
	require.NoError(t, err)

	m.serve(append(flags, server.addr())...)
	assert.Contains(t, awaitLane(t, m.owner(), task, api.LaneInbox).Result, "Three spaces, oddly.")
	log, err := os.ReadFile(runs)
	require.NoError(t, err)
	assert.Equal(t, "run\nrun\n", string(log))
}

func TestAQuestionOutlivesRestartsAndHoldsNoSlot(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	flags := []string{"--slots=1", "--command=asker=" + m.script(asker), "--command=echo=" + m.script("echo Done.")}
	server := m.serve(flags...)
	task, question := awaitQuestion(m)

	for _, end := range []func(*daemon){(*daemon).kill, (*daemon).interrupt} {
		other := m.run("add", "--runtime", "echo", "Use the only slot")
		assert.Equal(t, "Done.", awaitLane(t, m.owner(), other, api.LaneInbox).Summary)
		end(server.daemon)
		server = m.serve(flags...)
	}

	assert.Contains(t, m.run("ls"), "1. Tabs (recommended)")
	m.run("answer", question, "2", "--text", "Four of them.")
	assertOneFollowUp(m, task, question, "Four of them.")
}
