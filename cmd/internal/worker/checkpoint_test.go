package worker_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/server/api"
)

const (
	// leaveWork makes a commit, and then an untracked file.
	leaveWork = `echo sanded >README.md; git -c user.name=Test -c user.email=test@example.com commit -qam Sand; echo primed >.coat; mv .coat coat; `
	showWork  = `git log --format=%s; git status --short; cat coat`
	leftWork  = "Sand\nStart\n?? coat\nprimed"
)

// byHand runs a script in an empty directory, with the task's checkpoint in the file $bundle.
func (s *scene) byHand(task, script string) (string, error) {
	s.t.Helper()
	bundle, err := os.Create(filepath.Join(s.t.TempDir(), "bundle"))
	require.NoError(s.t, err)
	require.NoError(s.t, s.person.DownloadCheckpoint(s.t.Context(), task, bundle))
	require.NoError(s.t, bundle.Close())
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = s.t.TempDir(), append([]string{"bundle=" + bundle.Name()}, s.config.Env...)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// awaitWork waits for a checkpoint that holds all that leaveWork leaves.
func (s *scene) awaitWork(task string) {
	s.t.Helper()
	for commit := s.checkpoint(task, "").Commit; ; commit = s.checkpoint(task, commit).Commit {
		if _, err := s.byHand(task, `git clone -q `+s.files("repos/*")[0]+` .; git fetch -q "$bundle" checkpoint; git show FETCH_HEAD:coat FETCH_HEAD~2`); err == nil {
			return
		}
	}
}

func TestAnotherWorkerFinishesAKilledOnesWork(t *testing.T) {
	t.Parallel()
	s := newScene(t, 2*shortLease)
	s.repository(map[string]string{"README.md": "A shed."})
	s.script(leaveWork + "await never")
	s.config.CheckpointEvery = time.Second / 2
	first := s.spawn()
	task := s.file(api.NewItem{Project: "app"})
	s.awaitWork(task)

	require.NoError(t, first.Kill())
	other := s.elsewhere()
	other.script(showWork)
	other.start()

	assert.Equal(t, leftWork, s.result(task))
}

func TestThawedWorkerChangesNothingAndLaterCatchesUp(t *testing.T) {
	t.Parallel()
	s := newScene(t, 2*shortLease)
	s.script(`if [ -e coat ]; then ls; cat coat; else echo primed >.coat; mv .coat coat; note started; await thaw; echo stale >coat; touch drip; note stale; echo Stale.; fi`)
	s.config.CheckpointEvery = time.Second / 2
	frozen := s.spawn()
	task := s.file(api.NewItem{})
	s.awaitNote("started")
	s.checkpoint(task, "")
	require.NoError(t, frozen.Signal(syscall.SIGSTOP))
	other := s.elsewhere()
	other.script(`echo painted >coat; echo Painted.`)
	stopOther := other.start()
	require.Equal(t, "Painted.", s.result(task))
	latest := s.checkpoint(task, "")
	stopOther()

	s.note("thaw")
	s.awaitNote("stale")
	require.NoError(t, frozen.Signal(syscall.SIGCONT))
	s.until("the thawed worker to say all that it has", func() bool { return len(s.files("spool/*")) == 0 })

	assert.Equal(t, "Painted.", s.get(task).Result)
	assert.Equal(t, latest, s.checkpoint(task, ""))
	s.answer(task, api.NewAnswer{Text: "What is there?"})
	s.awaitLog(s.ends(task, 3, api.StateDone).ID, "is kept in its cache as refs/intray/kept/")
	assert.Equal(t, "coat\npainted", s.get(task).Result)
}

func TestSleepingLaptopUsesNoAttempt(t *testing.T) {
	t.Parallel()
	s := newScene(t, shortLease)
	// Each sleep breaks the agent, more often than a task has attempts.
	s.script(`echo >>coats; n=$(wc -l <coats | tr -d ' '); [ "$n" -gt 3 ] && exec echo "$n coats."; note "coat$n"; await "wake$n"; exit 1`)
	laptop := s.spawn()
	task := s.file(api.NewItem{})

	for _, n := range []string{"1", "2", "3"} {
		s.awaitNote("coat" + n)
		require.NoError(t, laptop.Signal(syscall.SIGSTOP))
		s.until("the lease to lapse", func() bool { return s.get(task).Session != api.StateRunning })
		s.note("wake" + n)
		require.NoError(t, laptop.Signal(syscall.SIGCONT))
	}

	assert.Equal(t, "4 coats.", s.result(task))
	assert.NotContains(t, s.states(task), api.StateFailed)
}

func TestPausedStoppedAndShutDownSessionsKeepTheirWork(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script(`echo >>coats; note "coat$(wc -l <coats | tr -d ' ')"; await never`)
	stop := s.start()
	task := s.file(api.NewItem{})

	s.awaitNote("coat1")
	require.NoError(t, s.person.Pause(t.Context(), api.Pause{Paused: true}))
	s.ends(task, 1, api.StateReleased)
	paused := s.checkpoint(task, "")
	require.NoError(t, s.person.Pause(t.Context(), api.Pause{}))

	s.awaitNote("coat2")
	_, err := s.person.Stop(t.Context(), task)
	require.NoError(t, err)
	s.checkpoint(task, paused.Commit)
	s.answer(task, api.NewAnswer{Text: "Carry on."})

	s.awaitNote("coat3")
	stop()
	s.elsewhere().start()
	s.awaitNote("coat4")
}

func TestWorkPastTheLimitIsSaidAndKept(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script(`head -c 68000000 /dev/urandom >scan; echo Scanned.`)
	s.start()
	task := s.file(api.NewItem{})

	s.awaitLog(s.ends(task, 1, api.StateDone).ID, "64 MiB")

	assert.Regexp(t, `^The latest work is only on the worker, in /.*64 MiB\.\n\nScanned\.$`, s.get(task).Result)
	assert.FileExists(t, filepath.Join(s.checkout(task), "scan"))
}

func TestOldCheckoutsGoAndTheirWorkComesBack(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.repository(map[string]string{"README.md": "A shed."})
	s.script(`if [ -e coat ]; then ` + showWork + `; else ` + leaveWork + ` echo Primed.; fi`)
	stop := s.start()
	closed, open := s.file(api.NewItem{Project: "app"}), s.file(api.NewItem{Title: "Paint the gate", Project: "app"})
	for _, task := range []string{open, closed} {
		s.result(task)
		require.NoError(t, os.Chtimes(s.checkout(task)+".epoch", time.Time{}, time.Now().AddDate(0, 0, -2)))
	}
	_, err := s.person.Patch(t.Context(), closed, api.Patch{Status: new(api.StatusDone)})
	require.NoError(t, err)
	stop()
	gone := func(task string) func() bool { return func() bool { return len(s.files("checkouts/*/"+task)) == 0 } }

	stop = s.start()
	s.until("the closed task's checkout to go", gone(closed))
	stop()
	assert.False(t, gone(open)())

	s.config.MinFree = 1 << 60
	stop = s.start()
	s.until("a low disk to take the other", gone(open))
	s.answer(closed, api.NewAnswer{Text: "What is there?"})
	assert.Contains(t, s.status(func(status api.WorkerStatus) bool { return status.Trouble != "" }).Trouble, "Make room")
	s.until("the row to say why it waits", func() bool { return s.get(closed).Reason != "" })
	assert.Equal(t, api.StateQueued, s.get(closed).Session)
	stop()

	s.config.MinFree = 0
	s.start()
	s.ends(closed, 2, api.StateDone)
	assert.Equal(t, leftWork, s.get(closed).Result)
}

func TestCheckpointLeavesOutASandboxsPlaceholders(t *testing.T) {
	t.Parallel()
	for runtime, install := range map[string]func(*modeltest.Model, testing.TB) modeltest.Install{
		api.RuntimeClaude: (*modeltest.Model).Claude, api.RuntimeCodex: (*modeltest.Model).Codex,
	} {
		t.Run(runtime, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, patience)
			// A CLI that is being ended may still report its command's end to the model.
			cli := install(modeltest.New(t, modeltest.Shell("touch painted; sleep 100"), modeltest.Say("Cut short.")), t)
			s.config.Env, s.config.PassEnv, s.config.CheckpointEvery = cli.Env, cli.PassEnv, time.Second/2
			s.start()
			task := s.file(api.NewItem{Runtime: runtime})

			s.checkpoint(task, "")

			files, err := s.byHand(task, `git clone -qb checkpoint "$bundle" . && git ls-files`)
			require.NoError(t, err, files)
			assert.Equal(t, "painted\n", files)
		})
	}
}

func TestEachTurnsDiffIsUploaded(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	var diffs atomic.Int32
	s.link.meddle.Store(new(func(path string, status int) {
		if strings.HasSuffix(path, "/diff") && status == http.StatusOK {
			diffs.Add(1)
		}
	}))
	s.repository(map[string]string{"README.md": "A shed."})
	s.script(`echo coat >>paint; echo Painted.`)
	s.start()
	task := s.file(api.NewItem{Project: "app"})
	s.ends(task, 1, api.StateDone)
	s.answer(task, api.NewAnswer{Text: "Again."})
	s.ends(task, 2, api.StateDone)

	assert.EqualValues(t, 2, diffs.Load())
}
