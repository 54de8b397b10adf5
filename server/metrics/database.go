package metrics

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/intray/intray/db/opsdb"
)

const (
	scrapeTimeout = 3 * time.Second
	maxScrapes    = 4 // at once
)

var (
	up      = prometheus.NewDesc("intray_database_up", "Whether this scrape could read the database.", nil, nil)
	queued  = prometheus.NewDesc("intray_queue_depth", "Tasks that wait for a worker, in all workspaces.", nil, nil)
	running = prometheus.NewDesc("intray_sessions_running", "Sessions that workers hold, in all workspaces.", nil, nil)
	inbox   = prometheus.NewDesc("intray_inbox_items", "Rows that wait for a person, in all workspaces.", nil, nil)
	online  = prometheus.NewDesc("intray_workers_online", "Workers that are in touch, in all workspaces.", nil, nil)
)

// WatchDatabase measures this replica's pool, and reads the figures that all replicas share at each scrape.
func (m *Metrics) WatchDatabase(pool *pgxpool.Pool, log *slog.Logger) {
	m.registry.MustRegister(census{pool, log})
	m.gauge("intray_pool_connections_used", "Database connections in use.", func() float64 { return float64(pool.Stat().AcquiredConns()) })
	m.gauge("intray_pool_connections_max", "The most that may be.", func() float64 { return float64(pool.Stat().MaxConns()) })
	m.add.NewCounterFunc(prometheus.CounterOpts{Name: "intray_pool_wait_seconds_total", Help: "Time spent waiting for a connection."},
		func() float64 { return pool.Stat().EmptyAcquireWaitTime().Seconds() })
}

type census struct {
	pool *pgxpool.Pool
	log  *slog.Logger
}

func (census) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{up, queued, running, inbox, online} {
		out <- desc
	}
}

// Collect leaves out what it can't read, since a zero or an old figure would mislead.
func (c census) Collect(out chan<- prometheus.Metric) {
	report := func(desc *prometheus.Desc, value int64) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value))
	}
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	row, err := opsdb.New(c.pool).Census(ctx)
	if err != nil {
		c.log.Warn("Could not read the database for a scrape", "error", err)
		report(up, 0)
		return
	}
	report(up, 1)
	report(queued, row.Queued)
	report(running, row.Running)
	report(inbox, row.Inbox)
	report(online, row.Online)
}
