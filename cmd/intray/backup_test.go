package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/db/private"
	"github.com/intray/intray/server/api"
)

// advice gives what a command that must succeed says on standard error.
func (m *machine) advice(args ...string) string {
	m.t.Helper()
	_, stderr, err := m.try("", args...)
	require.NoError(m.t, err, "intray %q: %s", args, stderr)
	return stderr
}

func queryNumber(t *testing.T, url, sql string) (n int) {
	t.Helper()
	conn := must(pgx.Connect(t.Context(), url))(t)
	defer conn.Close(context.Background())
	require.NoError(t, conn.QueryRow(t.Context(), sql).Scan(&n))
	return n
}

func TestBackUpWipeRestoreAndCompare(t *testing.T) {
	t.Parallel()
	m, safe := newMachine(t), t.TempDir()
	file, key := filepath.Join(safe, "backup"), filepath.Join(safe, vault.FileName)
	server := m.serve("--no-worker")
	owner := m.owner()
	furnish(t, owner)
	look := func(url string) map[string]string {
		owner.URL = url
		return portrait(t, owner, "/members", "/schedules", "/secrets", "/audit")
	}
	want := look(server.URL)
	assert.Contains(t, m.advice("admin", "backup", file), vault.FileName)
	assert.EqualValues(t, 0o600, must(os.Stat(file))(t).Mode())
	assert.Contains(t, m.refuse("admin", "restore", file, "--replace"), "stop every server")
	assert.Contains(t, m.refuse("import", file), "intray admin restore")
	server.interrupt()

	require.NoError(t, os.Rename(filepath.Join(m.dataDir(), vault.FileName), key))
	require.NoError(t, os.RemoveAll(m.dataDir()))
	assert.Contains(t, m.advice("admin", "restore", file), "a key that is not here")
	assert.Equal(t, want, look(m.serve("--no-worker").URL))

	// From the private database to an external one, through a pipe.
	url := dbtest.EmptyURL(t)
	external := newMachine(t).with("INTRAY_DATABASE_URL="+url, "INTRAY_SECRET_KEY_FILE="+key)
	assert.Contains(t, external.refuse("admin", "backup", file), "no Intray has used")
	require.NoError(t, os.WriteFile(file, []byte(m.run("admin", "backup", "-")), 0o600))
	assert.Contains(t, external.advice("admin", "restore", file), "The secret key here is the one")
	assert.Equal(t, 1, queryNumber(t, url, "SELECT count(*) FROM river_job j JOIN schedules s ON j.args::text ~ s.turn AND j.scheduled_at = s.next_at"))
	server = external.serve()
	assert.Equal(t, want, look(server.URL))
	assert.Less(t, deliver(t, must(owner.Hooks(t.Context()))(t)[0].URL, hookSecret), 300)
	must(owner.File(t.Context(), api.NewItem{Title: "After the backup", Start: api.StartLater}))(t)
	assert.Contains(t, external.refuse("admin", "restore", file, "--replace"), "stop every server")
	server.interrupt()

	items := queryNumber(t, url, "SELECT count(*) FROM items")
	assert.Contains(t, external.with("INTRAY_REPLACE=true").refuse("admin", "restore", file), "--replace")
	content, cut := must(os.ReadFile(file))(t), filepath.Join(safe, "cut")
	require.NoError(t, os.WriteFile(cut, content[:len(content)/2], 0o600))
	assert.Contains(t, external.refuse("admin", "restore", cut, "--replace"), "cut short")
	assert.Equal(t, items, queryNumber(t, url, "SELECT count(*) FROM items"))
	external.run("admin", "restore", file, "--replace")
	assert.Equal(t, items-2, queryNumber(t, url, "SELECT count(*) FROM items"))

	queryNumber(t, url, "UPDATE schema_migrations SET version = 9999 RETURNING 1")
	for _, args := range [][]string{{"serve"}, {"admin", "backup", file}, {"admin", "restore", file, "--replace"}} {
		assert.Contains(t, external.refuse(args...), "newer than this intray knows")
	}
}

func TestThePrivateDatabaseIsBackedUpBeforeAMigration(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	first := must(db.Steps())(t)[0]
	postgres := must(private.Start(t.Context(), private.Config{Dir: m.dataDir(), Bin: os.Getenv("INTRAY_POSTGRES_BIN"), Throwaway: true}))(t)
	defer postgres.Close()
	require.NoError(t, db.MigrateFS(t.Context(), postgres.URL(), fstest.MapFS{"1_first.up.sql": {Data: []byte(first.SQL)}}))
	queryNumber(t, postgres.URL(), "INSERT INTO people (id, email, verified) VALUES ('early', 'early@example.com', true) RETURNING 1")
	version := func() int { return queryNumber(t, postgres.URL(), "SELECT version FROM schema_migrations") }
	migrating := []string{"admin", "link", "--email", "early@example.com"}

	dir := filepath.Join(m.dataDir(), "backups")
	require.NoError(t, os.WriteFile(dir, nil, 0o600))
	assert.Contains(t, m.refuse(migrating...), "was not migrated")
	m.run("admin", "backup", "by-hand")
	assert.Equal(t, 1, version())

	require.NoError(t, os.Remove(dir))
	require.NoError(t, os.Mkdir(dir, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "mine"), nil, 0o600))
	for n, schema := range []int{6, 7, 7, 8, 8, 8} { // as after three attempts at the last upgrade
		require.NoError(t, os.WriteFile(filepath.Join(dir, fmt.Sprint("before-migration-200", n)), fmt.Appendf(nil, `{"intray":1,"schema":%d}`, schema), 0o600))
	}
	assert.Contains(t, m.advice(migrating...), dir)
	assert.Greater(t, version(), 1)
	assert.NotContains(t, m.advice(migrating...), dir)
	kept := must(filepath.Glob(filepath.Join(dir, "*")))(t)
	require.Len(t, kept, 5)
	assert.Regexp(t, `-2002 .*-2004 .*-2005 .*/mine$`, strings.Join(kept, " "))

	url := dbtest.URL(t)
	m.run("admin", "restore", kept[3], "--database-url", url)
	assert.Equal(t, 1, queryNumber(t, url, "SELECT count(*) FROM people WHERE id = 'early'"))
}
