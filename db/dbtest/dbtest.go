// Package dbtest gives each test a real PostgreSQL database of its own.
//
// A package that uses it needs only:
//
//	func TestMain(m *testing.M) { dbtest.Main(m) }
package dbtest

import (
	"context"
	"fmt"
	"os"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db"
)

var (
	shared    *cluster // set by Main
	databases atomic.Int64
)

// Main runs the tests and exits. The first test to ask for a database starts a
// throw-away cluster, which Main removes at the end.
func Main(m *testing.M) { os.Exit(Run(m)) }

// Run is Main for a TestMain with more to do afterwards. It gives the exit code.
func Run(m *testing.M) int {
	shared = &cluster{}
	code := m.Run()
	if err := shared.remove(); err != nil {
		fmt.Fprintln(os.Stderr, "dbtest:", err)
		code = 1
	}
	return code
}

// URL gives the address of a fresh, migrated database, which is dropped when the test ends.
func URL(tb testing.TB) string {
	tb.Helper()
	return create(tb, migratedTemplate)
}

// EmptyURL is URL without the schema.
func EmptyURL(tb testing.TB) string {
	tb.Helper()
	return create(tb, "template0")
}

// Pool opens a fresh, migrated database, and closes it when the test ends.
func Pool(tb testing.TB) *pgxpool.Pool {
	tb.Helper()
	pool, err := db.Open(tb.Context(), URL(tb))
	require.NoError(tb, err)
	tb.Cleanup(pool.Close)
	return pool
}

func create(tb testing.TB, template string) string {
	tb.Helper()
	require.NotNil(tb, shared, "call dbtest.Main from this package's TestMain")
	require.NoError(tb, shared.start())

	name := fmt.Sprintf("test_%d", databases.Add(1))
	require.NoError(tb, shared.exec(context.Background(), "CREATE DATABASE "+name+" TEMPLATE "+template))
	tb.Cleanup(func() {
		require.NoError(tb, shared.exec(context.Background(), "DROP DATABASE "+name+" WITH (FORCE)"))
	})
	return shared.server.DatabaseURL(name)
}
