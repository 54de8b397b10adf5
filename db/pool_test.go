package db_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/dbtest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func TestOpenNeverWeakensDurability(t *testing.T) {
	t.Parallel()
	url := dbtest.EmptyURL(t)
	for asked, want := range map[string]string{"off": "on", "local": "on", "remote_write": "on", "remote_apply": "remote_apply"} {
		pool, err := db.Open(t.Context(), url+"&jit=on&synchronous_commit="+asked)
		require.NoError(t, err)
		t.Cleanup(pool.Close)

		var commit, jit string
		require.NoError(t, pool.QueryRow(t.Context(), "SELECT current_setting('synchronous_commit'), current_setting('jit')").Scan(&commit, &jit))
		assert.Equal(t, want, commit, asked)
		assert.Equal(t, "off", jit)
	}
}

func TestOpenTakesThePoolSizeFromTheURL(t *testing.T) {
	t.Parallel()
	pool, err := db.Open(t.Context(), dbtest.EmptyURL(t)+"&pool_max_conns=3")
	require.NoError(t, err)
	defer pool.Close()
	assert.EqualValues(t, 3, pool.Config().MaxConns)
}

func TestOpenFailsAtOnceWithoutADatabase(t *testing.T) {
	t.Parallel()
	_, err := db.Open(t.Context(), "postgres://intray:hunter2@/intray?host="+t.TempDir())
	require.ErrorContains(t, err, "reach the database")
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestEachTestHasItsOwnDatabase(t *testing.T) {
	t.Parallel()
	for range 2 {
		_, err := dbtest.Pool(t).Exec(t.Context(), "CREATE TABLE mine AS SELECT * FROM schema_migrations")
		require.NoError(t, err)
	}
}
