package db_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/dbtest"
)

func TestAFrozenServerLosesItsLocks(t *testing.T) {
	t.Parallel()
	pool, err := db.Open(t.Context(), dbtest.EmptyURL(t))
	require.NoError(t, err)
	defer pool.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()

	frozen, err := pool.Begin(ctx)
	require.NoError(t, err)
	defer frozen.Rollback(ctx)
	_, err = frozen.Exec(ctx, "SELECT pg_advisory_xact_lock(1)")
	require.NoError(t, err)

	_, err = pool.Exec(ctx, "SELECT pg_advisory_xact_lock(1)")
	require.NoError(t, err, "another server should get the lock")
	err = frozen.Commit(ctx)
	assert.True(t, db.Unavailable(err), "once it wakes, its callers should get 503, not 500: %v", err)
}
