package operationstest

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/private"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/account"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/logs"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web"
)

// doors gives a request by each way in: those that write, and those that only read.
func (s *scene) doors() (writes, reads map[string]func() reply) {
	hook := must(s.Owner.CreateHook(s.t.Context(), api.NewHook{Name: "alerts", Source: "generic"}))
	agent, link := s.Agent(), account.LinkPath+s.Link(servertest.OwnerEmail)
	as := func(token, request, body string) func() reply {
		return func() reply {
			return s.send(request, body, "Authorization", "Bearer "+token, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
		}
	}
	browse := func(request string) func() reply {
		return func() reply { return s.send(request, "", "Content-Type", "application/x-www-form-urlencoded") }
	}
	writes = map[string]func() reply{
		"API":     as(s.Owner.Token, "POST "+calls+"/items", `{"title":"A task"}`),
		"MCP":     as(agent.Token, "POST "+calls+"/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"create_item","arguments":{"title":"A task"}}}`),
		"hook":    as(hook.Secret, "POST "+hook.URL, `{"title":"Alert"}`),
		"form":    browse("POST /account/link"),
		"sign-in": browse("POST " + link),
	}
	return writes, map[string]func() reply{
		"list":        as(s.Owner.Token, "GET "+calls+"/items", ""),
		"first use":   as(s.Agent().Token, "GET "+calls+"/items", ""),
		"stream":      as(s.Owner.Token, "GET "+calls+"/stream", ""),
		"page":        browse("GET " + pages),
		"home":        browse("GET /"),
		"link's page": browse("GET " + link),
		"readiness":   browse("GET /readyz"),
	}
}

func (s *scene) refuses(doors ...map[string]func() reply) {
	s.t.Helper()
	for _, some := range doors {
		for name, knock := range some {
			got := knock()
			assert.Equal(s.t, http.StatusServiceUnavailable, got.status, name)
			assert.NotEmpty(s.t, got.header.Get("Retry-After"), name)
			assert.Contains(s.t, got.body, "use its database", name)
			assert.Contains(s.t, got.body, got.header.Get("X-Request-Id"), name)
		}
	}
	assert.Equal(s.t, http.StatusOK, s.send("GET /healthz", "").status)
}

func (s *scene) admits(doors map[string]func() reply) {
	s.t.Helper()
	for name, knock := range doors {
		require.Eventually(s.t, func() bool { return knock().status < http.StatusBadRequest }, patience, 10*tick, name)
	}
}

func TestAWriteThatFindsNoSpaceGets503(t *testing.T) {
	t.Parallel()
	s := start(t, servertest.Options{})
	writes, _ := s.doors()
	s.sql(`CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
		CREATE TRIGGER no_space BEFORE INSERT ON events EXECUTE FUNCTION no_space();
		CREATE TRIGGER no_space BEFORE INSERT ON tokens EXECUTE FUNCTION no_space()`)
	s.refuses(writes)
	assert.Equal(t, http.StatusOK, s.send("GET "+pages, "").status)
	s.sql("DROP FUNCTION no_space CASCADE")
	s.admits(writes)
}

func TestTheServerOutlastsADatabaseThatFreezesAndThenStops(t *testing.T) {
	t.Parallel()
	ctx, dir, log := t.Context(), t.TempDir(), new(journal)
	postgres := must(private.Start(ctx, private.Config{Dir: dir, Bin: os.Getenv("INTRAY_POSTGRES_BIN"), Throwaway: true}))
	t.Cleanup(func() { assert.NoError(t, postgres.Close()) })
	require.NoError(t, db.Migrate(ctx, postgres.URL()))
	pool := must(db.Open(ctx, postgres.URL()))
	t.Cleanup(pool.Close)
	var chores atomic.Int64
	logger := logs.New(log, logs.Text, slog.LevelInfo)
	s := start(t, servertest.Options{Pool: pool, Log: logger, Operations: server.OperationsConfig{DatabaseTimeout: 4 * time.Second}, Mount: func(srv *server.Server) {
		web.Mount(srv)
		srv.Jobs.Every(time.Second, "count", func(context.Context) error { chores.Add(1); return nil })
	}})
	writes, reads := s.doors()

	first, _, _ := strings.Cut(string(must(os.ReadFile(filepath.Join(dir, "postgres", "data", "postmaster.pid")))), "\n")
	postmaster := must(strconv.Atoi(first))
	open := must(http.NewRequestWithContext(ctx, http.MethodGet, s.Owner.Endpoint("stream"), http.NoBody))
	open.Header.Set("Authorization", "Bearer "+s.Owner.Token)
	stream, err := (&http.Client{Timeout: patience}).Do(open)
	require.NoError(t, err)
	defer stream.Body.Close()
	thaw := freeze(t, postgres.URL(), postmaster)
	s.refuses(writes, reads)
	_, err = io.ReadAll(stream.Body)
	assert.NoError(t, err, "an open stream ends, so that its reader can move to another replica")
	thaw()
	s.await("intray_database_up", 1)

	require.NoError(t, syscall.Kill(postmaster, syscall.SIGQUIT)) // with no checkpoint, as in a crash
	<-postgres.Exited()
	s.refuses(writes, reads)
	assert.Zero(t, s.measure("intray_database_up"))
	assert.Negative(t, s.measure("intray_queue_depth"), "what is unknown is left out")

	var keeper sync.WaitGroup
	t.Cleanup(keeper.Wait)
	keeper.Go(func() { postgres.KeepRunning(ctx, logger) })
	done := chores.Load()
	s.admits(writes)
	require.Eventually(t, func() bool {
		return chores.Load() > done+1 && strings.Contains(log.String(), "The database is back") &&
			s.count("pg_stat_activity WHERE query LIKE 'LISTEN intray_changes%'") == 1
	}, patience, tick, "jobs run again, and other replicas are heard")
	assert.NotContains(t, log.String(), "A request failed")
}

// freeze suspends a PostgreSQL and the processes that serve its clients.
func freeze(t *testing.T, url string, postmaster int) (thaw func()) {
	t.Helper()
	conn := must(pgx.Connect(t.Context(), url))
	defer conn.Close(t.Context())
	require.NoError(t, syscall.Kill(postmaster, syscall.SIGSTOP))
	frozen := []int{postmaster}
	thaw = sync.OnceFunc(func() {
		for _, pid := range frozen {
			_ = syscall.Kill(pid, syscall.SIGCONT) // one may have been on its way out
		}
	})
	t.Cleanup(thaw)
	rows := must(conn.Query(t.Context(), "SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"))
	for _, pid := range must(pgx.CollectRows(rows, pgx.RowTo[int])) {
		frozen = append(frozen, pid)
		_ = syscall.Kill(pid, syscall.SIGSTOP)
	}
	return thaw
}
