package worker_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

// shortLease is for tests that wait for one to run out.
const shortLease = 2 * time.Second

func TestResultSurvivesAnOutageAndARestart(t *testing.T) {
	t.Parallel()
	s := newScene(t, 3*shortLease) // the agent has to finish within it
	s.script(`echo ran >>runs; note started; await finish; echo "last line" >&2; echo "Painted after $(grep -c ran runs) run."`)
	stop := s.start()
	task := s.file(api.NewItem{})
	s.awaitNote("started")

	s.link.cut(http.StatusNotFound) // as some proxies answer, and not to be taken for a refusal
	s.note("finish")
	s.until("the agent to finish", func() bool { return len(s.files("spool/*/finish.json")) == 1 })
	stop()
	require.Len(t, s.files("spool/*/finish.json"), 1)
	session := s.ends(task, 1, api.StateLost)

	s.link.mend()
	s.start()

	s.until("the spool to empty", func() bool { return len(s.files("spool/*")) == 0 })
	assert.Equal(t, "Painted after 1 run.", s.get(task).Result)
	assert.Equal(t, api.StatusDone, s.get(task).Status)
	log, err := s.person.ReadLog(t.Context(), session.ID, api.LogQuery{})
	require.NoError(t, err)
	assert.Contains(t, log.Lines, "last line")
}

func TestAgentIsSuspendedWhileTheLeaseHasLapsed(t *testing.T) {
	t.Parallel()
	s := newScene(t, shortLease)
	s.script(`note pid $$; await finish; echo "Painted by $$."`)
	s.config.Slots = 2 // the idle one must not claim the task from under the agent
	s.start()
	task := s.file(api.NewItem{})
	pid := s.awaitNote("pid")

	s.link.cut(http.StatusBadGateway)
	s.until("the agent to be suspended", func() bool { return state(pid) == "T" })
	session := s.ends(task, 1, api.StateLost)
	s.note("finish")
	s.link.mend()

	s.until("the result", func() bool { return s.get(task).Result != "" })
	assert.Equal(t, "Painted by "+pid+".", s.get(task).Result)
	s.awaitLog(session.ID, "the agent carries on")
}

func TestAgentIsEndedOnceAnotherWorkerHasTheTask(t *testing.T) {
	t.Parallel()
	s := newScene(t, shortLease)
	s.script(`note pid $$; await never`)
	s.start()
	task := s.file(api.NewItem{})
	pid := s.awaitNote("pid")
	s.link.cut(http.StatusBadGateway)

	other := s.elsewhere()
	other.script("echo Painted elsewhere.")
	other.start()
	s.ends(task, 2, api.StateDone)
	s.link.mend()

	s.until("the first agent to end", func() bool { return state(pid) == "" && len(s.files("spool/*")) == 0 })
	assert.Equal(t, "Painted elsewhere.", s.get(task).Result)
}

func TestLostClaimReplyStrandsNothing(t *testing.T) {
	t.Parallel()
	s := newScene(t, 2*patience)
	s.script("echo Painted.")
	s.link.loseClaim.Store(true)
	s.start()

	s.ends(s.file(api.NewItem{}), 1, api.StateDone)

	assert.False(t, s.link.loseClaim.Load())
}

func TestWorkerWaitsForItsServer(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script("echo Painted.")
	s.link.cut(http.StatusBadGateway)
	s.start()
	s.until("a second try", func() bool { return s.link.turnedAway.Load() > 1 })

	s.link.mend()

	s.ends(s.file(api.NewItem{}), 1, api.StateDone)
}

func TestUnwritableSpoolGivesTheTaskBack(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script("echo Painted.")
	s.start()
	s.ends(s.file(api.NewItem{}), 1, api.StateDone)
	s.until("the spool to empty", func() bool { return len(s.files("spool/*")) == 0 })
	require.NoError(t, os.Remove(filepath.Join(s.config.DataDir, "spool")))

	assert.Contains(t, s.ends(s.file(api.NewItem{Title: "Paint the gate"}), 1, api.StateReleased).Cause, "spool")
}

func TestClaimCommittedAtShutdownIsReleased(t *testing.T) {
	t.Parallel()
	s := newScene(t, 2*patience)
	s.script("await never")
	claimed, leaving := make(chan struct{}), make(chan struct{})
	s.link.meddle.Store(new(func(path string, status int) {
		if strings.HasSuffix(path, "/claim") && status == http.StatusOK {
			close(claimed)
			<-leaving
		}
	}))
	stop := s.start()
	task := s.file(api.NewItem{})
	<-claimed

	go stop()
	s.status(func(status api.WorkerStatus) bool { return status.Leaving })
	close(leaving)

	s.ends(task, 1, api.StateReleased)
}

func TestFinishThatKeepsFailingHoldsUpNoOtherTask(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script("note started; echo Painted.")
	stuck := s.file(api.NewItem{})
	s.link.broken.Store(new(func(r *http.Request) bool {
		return strings.Contains(r.URL.Path, stuck) && strings.HasSuffix(r.URL.Path, "/finish")
	}))
	s.start()
	s.awaitNote("started")

	s.ends(s.file(api.NewItem{Title: "Paint the gate"}), 1, api.StateDone)

	assert.Equal(t, []api.State{api.StateRunning}, s.states(stuck))
	s.link.broken.Store(nil)
	assert.Equal(t, "Painted.", s.result(stuck))
}
