package operationstest

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web"
)

func TestMetricsFollowTheWork(t *testing.T) {
	t.Parallel()
	s := start(t, servertest.Options{Mount: func(srv *server.Server) {
		web.Mount(srv)
		srv.Jobs.Every(time.Hour, "doomed", func(context.Context) error { return errors.New("no luck") })
	}})
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	go s.Owner.Stream(ctx, 0, func([]api.Change) error { return nil }) //nolint:errcheck // it ends with ctx
	s.await("intray_streams_open", 1)

	session := s.claim(s.Worker(), api.NewItem{Title: "Running"})
	must(s.Owner.File(ctx, api.NewItem{Title: "Waiting"}))
	ask := must(s.Agent().File(ctx, api.NewItem{Title: "Which?", Kind: api.KindQuestion}))
	for series, want := range map[string]float64{
		"intray_database_up": 1, "intray_queue_depth": 1, "intray_sessions_running": 1, "intray_inbox_items": 1, "intray_workers_online": 1,
		"intray_queue_wait_seconds_count": 1, "intray_answer_seconds_count": 0, `intray_job_failures_total{kind="doomed"}`: 1,
		`intray_http_requests_total{method="POST",route="/api/v1/w/:workspace/items",status="201"}`: 3,
	} {
		s.await(series, want)
	}

	s.sql(`UPDATE items SET state = jsonb_set(state::jsonb, '{created_at}', to_jsonb(now() - interval '2 hours')) WHERE id = $1`, ask.ID)
	must(s.Owner.Answer(ctx, ask.ID, api.NewAnswer{Text: "That one."}))
	assert.Zero(t, s.measure(`intray_answer_seconds_bucket{le="3600"}`))
	s.await(`intray_answer_seconds_bucket{le="14400"}`, 1)
	for _, series := range []string{"intray_batch_commands_sum", "intray_stream_lag_seconds_count", "intray_pool_connections_max", "go_goroutines"} {
		require.Eventually(t, func() bool { return s.measure(series) > 0 }, patience, tick, series)
	}
	hangUp()
	s.await("intray_streams_open", 0)

	assert.Equal(t, http.StatusOK, s.private("/debug/pprof/heap").Code)
	assert.Equal(t, http.StatusNotFound, s.private("/debug/pprof/cmdline").Code)
	assert.Equal(t, http.StatusNotFound, s.send("GET /metrics", "").status)
	assert.Equal(t, http.StatusNotFound, s.send("GET /debug/pprof/", "").status)
	assert.NotContains(t, s.private("/metrics").Body.String(), session.Item.ID)
}

func TestALostLeaseIsCounted(t *testing.T) {
	t.Parallel()
	s := start(t, servertest.Options{Lease: time.Second})
	s.claim(s.Worker(), api.NewItem{Title: "Abandoned"})
	s.await("intray_leases_lost_total", 1)
	s.await("intray_sessions_running", 0)
}
