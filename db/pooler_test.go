package db_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/dbtest"
)

func TestOnlyAPoolerThatKeepsSessionsIsAccepted(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]string{
		"transaction": "pool_mode=transaction",
		"rotating":    "pool_mode=transaction\nserver_round_robin=1\nmin_pool_size=3",
		"statement":   "pool_mode=statement",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.ErrorContains(t, db.Migrate(t.Context(), behindPgBouncer(t, settings)), "use pool_mode=session")
		})
	}
	t.Run("session", func(t *testing.T) {
		t.Parallel()
		url := behindPgBouncer(t, "pool_mode=session")
		require.NoError(t, db.Migrate(t.Context(), url))
		require.NoError(t, db.Migrate(t.Context(), url), "the first must not leave its lock in the pool")
	})
}

// behindPgBouncer gives the URL of an empty database, through a pooler with these settings.
func behindPgBouncer(t *testing.T, settings string) string {
	t.Helper()
	direct, err := pgconn.ParseConfig(dbtest.EmptyURL(t))
	require.NoError(t, err)
	// Its path must be short enough for a socket, and open to the user that PgBouncer becomes.
	dir, err := os.MkdirTemp("/tmp", "intray-pooler-") //nolint:usetesting // see above
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	if os.Geteuid() == 0 { // as which it won't run
		settings += "\nuser=nobody"
		require.NoError(t, os.Chmod(dir, 0o777|os.ModeSticky))
	}
	config := fmt.Sprintf("[databases]\nintray = host=127.0.0.1 port=%d dbname=%s user=%s\n[pgbouncer]\nauth_type=any\nunix_socket_dir=%s\n%s\n",
		relay(t, direct), direct.Database, direct.User, dir, settings)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "pgbouncer.ini"), []byte(config), 0o600))

	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program = "/usr/sbin/pgbouncer"
	}
	pooler := exec.CommandContext(t.Context(), program, filepath.Join(dir, "pgbouncer.ini"))
	pooler.Stderr = t.Output()
	require.NoError(t, pooler.Start(), "make test installs PgBouncer")
	t.Cleanup(func() { _ = pooler.Wait() }) // it was killed with the test's context

	url := "postgres://intray@/intray?port=6432&host=" + dir
	require.Eventually(t, func() bool {
		conn, err := pgconn.Connect(t.Context(), url)
		return err == nil && conn.Close(t.Context()) == nil
	}, time.Minute, 10*time.Millisecond)
	return url
}

// relay gives the database a port on loopback, since no other user may open its socket.
func relay(t *testing.T, database *pgconn.Config) (port int) {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		to.Close()
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			network, address := pgconn.NetworkAddress(database.Host, database.Port)
			server, err := database.DialFunc(t.Context(), network, address)
			if err != nil {
				client.Close()
				continue
			}
			go pass(server, client)
			go pass(client, server)
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port
}
