package private

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnInterruptedInitdbIsRedone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	draft := filepath.Join(dir, homeName, draftName)
	require.NoError(t, os.MkdirAll(draft, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(draft, "PG_VERSION"), []byte("15\n"), 0o600))

	assert.Equal(t, "1", query(t, start(t, dir), "SELECT 1"))
	assert.NoDirExists(t, draft)
}

func TestAServerThatOutlivedItsOwnerIsReplaced(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	orphan := start(t, dir)
	query(t, orphan, "CREATE TABLE t AS SELECT 'kept' AS word")
	orphan.undo = orphan.undo[:len(orphan.undo)-1] // let go of everything but the process
	require.NoError(t, orphan.Close())

	assert.Equal(t, "kept", query(t, start(t, dir), "SELECT word FROM t"))
	<-orphan.Exited()
}

func TestAKilledServerRecoversThoughItsProcessIDWasReused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	killed := start(t, dir)
	query(t, killed, "CREATE TABLE t AS SELECT 'kept' AS word")
	require.NoError(t, killed.process.cmd.Process.Kill())
	<-killed.Exited()
	require.ErrorContains(t, killed.Close(), "signal: killed")

	bystander := start(t, t.TempDir())
	path := filepath.Join(dir, homeName, dataName, pidFile)
	stale, err := os.ReadFile(path)
	require.NoError(t, err)
	_, rest, _ := strings.Cut(string(stale), "\n")
	require.NoError(t, os.WriteFile(path, []byte(strconv.Itoa(bystander.process.cmd.Process.Pid)+"\n"+rest), 0o600))

	assert.Equal(t, "kept", query(t, start(t, dir), "SELECT word FROM t"))
	assert.Equal(t, "1", query(t, bystander, "SELECT 1"))
}

func TestAFailedStartQuotesTheLog(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, start(t, dir).Close())
	require.NoError(t, os.WriteFile(filepath.Join(dir, homeName, dataName, "postgresql.auto.conf"), []byte("work_mem = plenty\n"), 0o600))

	_, err := Start(t.Context(), configIn(dir))
	assert.ErrorContains(t, err, "work_mem")
}
