package process_test

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/intray/intray/cmd/internal/worker/process"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// stubborn starts a process that ignores SIGTERM, leaves the session and
// prints its pid. Perl stands in for setsid(1), which macOS lacks.
const stubborn = `perl -MPOSIX -e '$SIG{TERM} = "IGNORE"; setsid; $| = 1; print "$$\n"; sleep 300'`

// running is a script in a tree, whose first line of output is a pid.
type running struct {
	pid  int
	done chan error
}

func start(ctx context.Context, t *testing.T, tree *process.Tree, script string) running {
	t.Helper()
	lines, done := make(chan string, 1), make(chan error, 1)
	program := shell(t, "read go; "+script)
	program.Feed = func(_ context.Context, stdin io.WriteCloser) { _, _ = io.WriteString(stdin, "go\n") }
	program.Stdout = process.NewLines(20, func(line []byte) { lines <- string(line) })
	go func() { done <- tree.Run(ctx, program) }()
	pid, err := strconv.Atoi(<-lines)
	require.NoError(t, err)
	return running{pid, done}
}

func shell(t *testing.T, script string) process.Program {
	t.Helper()
	return process.Program{
		Path: "/bin/sh", Args: []string{"-c", script}, Dir: t.TempDir(), Env: []string{"PATH=/usr/bin:/bin"},
		Feed: func(context.Context, io.WriteCloser) {}, Stdout: &process.Head{}, Stderr: &process.Head{},
	}
}

// state gives the first letter of a process's state, or "" if it has ended.
func state(pid int) string {
	output, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
	letters := strings.TrimSpace(string(output))
	return strings.Trim(letters[:min(len(letters), 1)], "Z")
}

func TestCancelEndsTheWholeTreeAndNothingElse(t *testing.T) {
	t.Parallel()
	records := t.TempDir()
	ctx, cancel := context.WithCancelCause(t.Context())
	neighbourCtx, endNeighbour := context.WithCancel(t.Context())
	agent := start(ctx, t, process.NewTree(records), "("+stubborn+" &); sleep 300")
	neighbour := start(neighbourCtx, t, process.NewTree(records), "echo $$; sleep 300")

	reason := errors.New("stopped")
	cancel(reason)

	assert.ErrorIs(t, <-agent.done, reason)
	assert.Empty(t, state(agent.pid))
	assert.NotEmpty(t, state(neighbour.pid))
	endNeighbour()
	<-neighbour.done
	left, err := os.ReadDir(records)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestNormalExitEndsChildrenThatHoldItsOutput(t *testing.T) {
	t.Parallel()
	children := map[string]string{"in a session of its own": stubborn}
	if runtime.GOOS == "linux" {
		children["with no environment either"] = "env -i " + stubborn
	}
	for name, child := range children {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The child keeps the real stdout as descriptor 3.
			agent := start(t.Context(), t, process.NewTree(t.TempDir()), "exec 3>&1; ("+child+" &) | head -n 1")
			require.NoError(t, <-agent.done)
			assert.Empty(t, state(agent.pid))
		})
	}
}

func TestEndLeftoversNeedsOnlyTheRecords(t *testing.T) {
	t.Parallel()
	records, copied := t.TempDir(), t.TempDir()
	agent := start(t.Context(), t, process.NewTree(records), stubborn)
	require.NoError(t, os.CopyFS(copied, os.DirFS(records)))

	require.NoError(t, process.EndLeftovers(copied))

	assert.Empty(t, state(agent.pid))
	assert.Error(t, <-agent.done)
}

func TestSuspendAndResume(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	tree := process.NewTree(t.TempDir())
	agent := start(ctx, t, tree, "sleep 300 & echo $!; wait")
	reaches := func(want string) {
		require.Eventually(t, func() bool { return state(agent.pid) == want }, time.Minute, 10*time.Millisecond)
	}

	require.NoError(t, tree.Suspend())
	reaches("T")
	require.NoError(t, tree.Resume())
	reaches("S")

	require.NoError(t, tree.Suspend())
	cancel()
	assert.ErrorIs(t, <-agent.done, context.Canceled)
	assert.Empty(t, state(agent.pid))
}

func TestRunReportsExitsAndIgnoresUnreadInput(t *testing.T) {
	t.Parallel()
	tree := process.NewTree(t.TempDir())
	program := shell(t, "exit 3")
	program.Feed = func(_ context.Context, stdin io.WriteCloser) { _, _ = stdin.Write(make([]byte, 8<<20)) }
	assert.EqualError(t, tree.Run(t.Context(), program), "exit status 3")

	program.Path = "/no/such/program"
	assert.ErrorIs(t, tree.Run(t.Context(), program), os.ErrNotExist)
}
