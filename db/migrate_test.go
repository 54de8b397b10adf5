package db_test

import (
	"context"
	"regexp"
	"testing"
	"testing/fstest"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/dbtest"
)

func steps(statements ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i, sql := range statements {
		files[string(rune('1'+i))+"_step.up.sql"] = &fstest.MapFile{Data: []byte(sql)}
	}
	return files
}

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, conn.Close(context.Background())) })
	return conn
}

func TestReplicasMigrateAtOnce(t *testing.T) {
	t.Parallel()
	url := dbtest.EmptyURL(t)
	files := steps("CREATE TABLE t AS SELECT 1 AS n", "CREATE INDEX CONCURRENTLY ON t (n)", "UPDATE t SET n = n + 1")

	var replicas errgroup.Group
	for range 6 {
		replicas.Go(func() error { return db.MigrateFS(t.Context(), url, files) })
	}
	require.NoError(t, replicas.Wait())

	var n int
	require.NoError(t, connect(t, url).QueryRow(t.Context(), "SELECT n FROM t").Scan(&n))
	assert.Equal(t, 2, n)
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	t.Parallel()
	url := dbtest.EmptyURL(t)
	require.NoError(t, db.MigrateFS(t.Context(), url, steps("SELECT 1", "SELECT 2")))
	assert.ErrorContains(t, db.MigrateFS(t.Context(), url, steps("SELECT 1")), "upgrade intray")
}

func TestADirtyDatabaseIsRefusedWithARepairThatWorks(t *testing.T) {
	t.Parallel()
	for _, earlier := range [][]string{nil, {"CREATE TABLE a ()"}} {
		url := dbtest.EmptyURL(t)
		require.ErrorContains(t, db.MigrateFS(t.Context(), url, steps(append(earlier, "CREATE TABLE b (); SELECT 1/0")...)), "division by zero")

		mended := steps(append(earlier, "CREATE TABLE b ()")...)
		err := db.MigrateFS(t.Context(), url, mended)
		require.ErrorContains(t, err, "did not finish")

		conn := connect(t, url)
		_, err = conn.Exec(t.Context(), regexp.MustCompile(`start again: (.*?;)`).FindStringSubmatch(err.Error())[1])
		require.NoError(t, err)
		require.NoError(t, db.MigrateFS(t.Context(), url, mended))
		_, err = conn.Exec(t.Context(), "SELECT FROM b")
		require.NoError(t, err)
	}
}

func TestWaitingForAnotherReplicaCanBeCancelled(t *testing.T) {
	t.Parallel()
	url := dbtest.EmptyURL(t)
	_, err := connect(t, url).Exec(t.Context(), "SELECT pg_advisory_lock($1)", db.MigrationLock)
	require.NoError(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	assert.ErrorIs(t, db.Migrate(ctx, url), context.DeadlineExceeded)
}
