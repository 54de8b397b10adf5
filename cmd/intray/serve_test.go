package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/api"
)

func TestALinkIsPrintedUntilTheOwnerHasSignedIn(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	first := m.serve("--no-worker")
	require.NotEmpty(t, first.Link)
	first.interrupt()

	second := m.serve("--no-worker")
	require.True(t, signIn(t, second.Link))
	second.interrupt()

	third := m.serve("--no-worker")
	assert.Empty(t, third.Link)
	advice := third.expect(`intray (admin link .*)\n`)[1]
	assert.True(t, signIn(t, m.run(strings.Fields(advice)...)))
}

func TestDataAndTokensSurviveSIGKILL(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	echo := "--command=echo=" + m.script("echo Done.")
	server := m.serve(echo)
	token := m.owner().Token
	var ids []string
	for range 3 {
		id := m.run("add", "--runtime", "echo", "Say so")
		assert.Equal(t, "Done.", awaitLane(t, m.owner(), id, api.LaneInbox).Summary)
		ids = append(ids, id)
		server.kill()
		server = m.serve(echo)
	}

	for _, id := range ids {
		assert.Contains(t, m.run("ls"), id)
	}
	assert.Equal(t, token, m.owner().Token)
	workers, err := m.owner().Workers(t.Context())
	require.NoError(t, err)
	require.Len(t, workers, 1)
	assert.False(t, workers[0].Shared)
	for _, name := range []string{"server.json", "local-worker.token"} {
		info, err := os.Stat(filepath.Join(m.dataDir(), name))
		require.NoError(t, err)
		assert.Equal(t, fs.FileMode(0o600), info.Mode())
	}
}

func TestASecondServerOnTheSameDataIsRefused(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve("--no-worker")
	assert.Contains(t, m.refuse("serve", "--addr", "127.0.0.1:0"), "another intray serve")
	m.run("ls")
}

func TestCtrlCReleasesSessionsBeforeTheDatabaseStops(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.serve("--command", "slow="+m.script(`intray add --kind digest --body "" Started; sleep 600`))
	id := m.run("add", "--runtime", "slow", "Take your time")
	awaitRow(t, m.owner(), func(row api.Row) bool { return row.Title == "Started" })
	server.interrupt()
	assert.NoFileExists(t, filepath.Join(m.dataDir(), "postgres", "data", "postmaster.pid"))

	m.serve("--no-worker")
	sessions, err := m.owner().Sessions(t.Context(), id)
	require.NoError(t, err)
	assert.Equal(t, api.StateReleased, sessions[0].State)
}

func TestTheServerRestartsADatabaseThatDies(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.serve("--no-worker")
	id := m.run("add", "Outlive the crash")

	pidFile, err := os.ReadFile(filepath.Join(m.dataDir(), "postgres", "data", "postmaster.pid"))
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.Fields(string(pidFile))[0])
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
	server.expect("is running again")
	assert.Contains(t, m.run("show", id), "Outlive the crash")
}

func TestReplicasThatStartAtOnceMakeOneOwner(t *testing.T) {
	t.Parallel()
	url := dbtest.EmptyURL(t)
	m := newMachine(t).with("INTRAY_DATABASE_URL="+url, "INTRAY_ADDR=127.0.0.1:0")
	replicas := []*daemon{m.start("serve", "--email", "a@example.com"), m.start("serve", "--email", "b@example.com")}
	for _, replica := range replicas {
		assert.NotEmpty(t, replica.ready().Link)
	}

	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	var people, workspaces, tokens int
	require.NoError(t, conn.QueryRow(t.Context(),
		`SELECT (SELECT count(*) FROM people), (SELECT count(*) FROM workspaces), (SELECT count(*) FROM tokens WHERE kind <> 'link')`,
	).Scan(&people, &workspaces, &tokens))
	assert.Equal(t, []int{1, 1, 0}, []int{people, workspaces, tokens})
	assert.NoDirExists(t, m.dataDir(), "with a database URL there is no local worker and no file")
}

func TestAServerAndAWorkerShareADataDirectory(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m = m.with("INTRAY_DATA=" + m.dataDir())
	greet := m.script(`echo "$GREETING"`)
	m.with("GREETING=Hello.").serve("--command", "near="+greet, "--pass-env", "GREETING")
	m.with("GREETING=Ahoy.").worker(m.owner(), "--command", "far="+greet, "--pass-env", "GREETING")

	for runtime, want := range map[string]string{"near": "Hello.", "far": "Ahoy."} {
		id := m.run("add", "--runtime", runtime, "Greet")
		assert.Equal(t, want, awaitLane(t, m.owner(), id, api.LaneInbox).Summary)
	}
}

func TestBadSettingsAreRefusedBeforeAnythingIsMade(t *testing.T) {
	t.Parallel()
	m := newMachine(t).with("INTRAY_ADDR=127.0.0.1:0")
	for flag, want := range map[string]string{
		"--lease=0s":                  "--lease",
		"--slots=0":                   "--slots",
		"--public-url=intray.example": "https://",
		"--addr=7700":                 "--addr",
		"--permit=most":               "--permit",
	} {
		assert.Contains(t, m.refuse("serve", flag), want)
	}
	assert.NoDirExists(t, m.dataDir())
}

func TestAnEmptyVariableMeansTheDefault(t *testing.T) {
	t.Parallel()
	m := newMachine(t).with("INTRAY_DATA=", "INTRAY_LEASE=", "INTRAY_WORKSPACE=", "INTRAY_TOKEN_FILE=", "INTRAY_LANE=")
	m.serve("--no-worker")
	m.run("ls")
	assert.Equal(t, "main", m.owner().Workspace)
}

func TestAFirstStartMayBeCutShort(t *testing.T) {
	t.Parallel()
	m := newMachine(t).with("INTRAY_ADDR=127.0.0.1:0")
	draft := filepath.Join(m.dataDir(), "postgres", "data.new")
	for _, end := range []func(*daemon){(*daemon).interrupt, (*daemon).kill} {
		server := m.start("serve")
		require.Eventually(t, func() bool {
			_, err := os.Stat(filepath.Join(draft, "PG_VERSION"))
			return err == nil
		}, patience, time.Millisecond, "initdb gives no other sign of being under way")
		end(server)
	}
	m.serve()
	m.run("add", "--later", "Begin")
}
