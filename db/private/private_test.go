package private

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func configIn(dir string) Config {
	return Config{Dir: dir, Bin: os.Getenv("INTRAY_POSTGRES_BIN"), Throwaway: true}
}

func start(t *testing.T, dir string) *Server {
	t.Helper()
	server, err := Start(t.Context(), configIn(dir))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Close()) })
	return server
}

// query runs sql and gives its first value, if it has one.
func query(t *testing.T, server *Server, sql string) string {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), server.URL())
	require.NoError(t, err)
	defer conn.Close(t.Context())
	results, err := conn.PgConn().Exec(t.Context(), sql).ReadAll()
	require.NoError(t, err)
	if len(results[0].Rows) == 0 {
		return ""
	}
	return string(results[0].Rows[0][0])
}

func TestDataOutlivesTheServerWhateverItsPath(t *testing.T) {
	t.Parallel()
	for name, path := range map[string]string{
		"spaces": "my data+é",
		"signs":  `a,b 'c' "d" $e&f=%`,
		"long":   strings.Repeat("deep/", 40),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			closed := t.TempDir()
			require.NoError(t, os.Chmod(closed, 0o700))
			dir := filepath.Join(closed, path)

			first := start(t, dir)
			query(t, first, "CREATE TABLE kept AS SELECT lower('ÉTÉ') AS word")
			require.NoError(t, first.Close())
			assert.Equal(t, "été", query(t, start(t, dir), "SELECT word FROM kept"))

			for _, path := range []string{closed, dir, filepath.Join(dir, homeName)} {
				info, err := os.Stat(path)
				require.NoError(t, err)
				assert.Equal(t, os.FileMode(0o700), info.Mode().Perm(), path)
			}
		})
	}
}

func TestTheServerIsPrivateAndDurable(t *testing.T) {
	t.Parallel()
	config := configIn(t.TempDir())
	config.Throwaway = false
	server, err := Start(t.Context(), config)
	require.NoError(t, err)
	defer func() { assert.NoError(t, server.Close()) }()

	for setting, want := range map[string]string{"listen_addresses": "", "server_encoding": "UTF8", "fsync": "on", "full_page_writes": "on"} {
		assert.Equal(t, want, query(t, server, "SHOW "+setting), setting)
	}
	group, err := syscall.Getpgid(server.process.cmd.Process.Pid)
	require.NoError(t, err)
	assert.NotEqual(t, syscall.Getpgrp(), group, "Ctrl-C in our terminal must not reach it")
}

func TestOneProcessRunsTheServerAndOthersBorrowIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	borrow := func(sql string) string {
		borrowed, err := Borrow(t.Context(), configIn(dir))
		require.NoError(t, err)
		defer func() { require.NoError(t, borrowed.Close()) }()
		return query(t, borrowed, sql)
	}
	borrow("CREATE TABLE t AS SELECT 'early' AS word")
	assert.NoFileExists(t, filepath.Join(dir, homeName, dataName, pidFile), "a borrower stops what it started")

	server := start(t, dir)
	_, err := Start(t.Context(), configIn(dir))
	require.ErrorIs(t, err, ErrInUse)
	assert.Equal(t, "early", borrow("SELECT word FROM t"))
	assert.Equal(t, "early", query(t, server, "SELECT word FROM t"))
}

func TestWhatCannotBeOpenedIsLeftAlone(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{"PG_VERSION": "made by PostgreSQL 7", "notes.txt": "left as it is"} {
		dir := t.TempDir()
		path := filepath.Join(dir, homeName, dataName, file)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte("7\n"), 0o600))

		_, err := Start(t.Context(), configIn(dir))
		require.ErrorContains(t, err, want)
		assert.FileExists(t, path)
	}
}

func TestMissingBinariesSayHowToInstallThem(t *testing.T) {
	t.Parallel()
	_, err := Start(t.Context(), Config{Dir: t.TempDir(), Bin: t.TempDir()})
	assert.ErrorContains(t, err, installCommand)
}
