package worker_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/worker"
	"github.com/intray/intray/server/api"
)

// stubborn is a script whose first session leaves a grandchild that ignores
// SIGTERM, and then waits. A later session says whether that is still running.
const stubborn = `
if [ -e "$notes/pid" ]; then
	ps -o stat= -p "$(cat "$notes/pid")" | grep -qv Z && echo "Still there." || echo "Gone."
	exit
fi
(perl -MPOSIX -e '$SIG{TERM} = "IGNORE"; setsid; $| = 1; print "$$\n"; sleep 300' &) | { read -r pid; note pid "$pid"; }
await never`

func TestClosingATaskEndsItsTreeBeforeTheNextSessionStarts(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script(stubborn)
	s.config.Slots = 2
	s.start()
	task := s.file(api.NewItem{})
	s.awaitNote("pid")

	_, err := s.person.Patch(t.Context(), task, api.Patch{Status: new(api.StatusDone)})
	require.NoError(t, err)
	s.ends(task, 1, api.StateStopped)
	s.answer(task, api.NewAnswer{Text: "Start again."})

	s.ends(task, 2, api.StateDone)
	assert.Equal(t, "Gone.", s.get(task).Result)
}

func TestShutdownEndsAgentsAndReleasesTheirTasks(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script(stubborn)
	stop := s.start()
	task := s.file(api.NewItem{})
	pid := s.awaitNote("pid")

	stop()

	assert.Empty(t, state(pid))
	assert.Equal(t, api.StateReleased, s.sessions(task)[0].State)
	assert.Equal(t, api.StateQueued, s.get(task).Session)
	assert.Empty(t, s.files("spool/*"))
}

func TestRestartAfterSIGKILLEndsWhatWasLeft(t *testing.T) {
	t.Parallel()
	s := newScene(t, shortLease)
	s.script(stubborn)
	first := s.spawn()
	task := s.file(api.NewItem{})
	pid := s.awaitNote("pid")

	require.NoError(t, first.Kill())
	s.ends(task, 1, api.StateLost)
	require.NotEmpty(t, state(pid))
	s.spawn()

	s.until("the result", func() bool { return s.get(task).Result != "" })
	assert.Equal(t, "Gone.", s.get(task).Result)
}

func TestRevokedTokenEndsTheWorkerAndItsAgents(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script("note pid $$; await never")
	token, err := s.person.CreateToken(t.Context(), api.NewToken{Kind: "worker"})
	require.NoError(t, err)
	s.config.Token = token.Token
	done := make(chan error, 1)
	go func() { done <- worker.Run(t.Context(), s.config) }()
	s.file(api.NewItem{})
	pid := s.awaitNote("pid")

	require.NoError(t, s.person.RevokeToken(t.Context(), token.ID))

	assert.ErrorContains(t, <-done, "refused the worker's token")
	assert.Empty(t, state(pid))
}

func TestDrainingWorkerFinishesItsSessionAndTakesNoOther(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script(`note started; await dry; echo Painted.`)
	s.config.Slots = 2
	s.start()
	running := s.file(api.NewItem{})
	s.awaitNote("started")
	workers, err := s.person.Workers(t.Context())
	require.NoError(t, err)

	require.NoError(t, s.person.SetWorkerMode(t.Context(), workers[0].ID, api.WorkerDraining))
	waiting := s.file(api.NewItem{Title: "Paint the gate"})
	s.note("dry")
	s.ends(running, 1, api.StateDone)
	s.until("the row to say why it waits", func() bool { return s.get(waiting).Reason != "" })
	assert.Equal(t, api.StateQueued, s.get(waiting).Session)

	require.NoError(t, s.person.SetWorkerMode(t.Context(), workers[0].ID, api.WorkerActive))
	s.ends(waiting, 1, api.StateDone)
}
