package metrics

import (
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/jobs"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/stream"
)

// WatchLedger measures what this replica commits.
func (m *Metrics) WatchLedger(l *ledger.Ledger) {
	size := m.histogram("intray_batch_commands", "Commands that shared a transaction.", prometheus.ExponentialBuckets(1, 2, 9))
	duration := m.histogram("intray_batch_seconds", "From asking for a connection to the commit.", quick)
	wait := m.histogram("intray_queue_wait_seconds", "From when a task could be claimed until it was.", slow)
	answer := m.histogram("intray_answer_seconds", "How long a row in the inbox waited for its answer.", slow)
	lost := m.add.NewCounter(prometheus.CounterOpts{Name: "intray_leases_lost_total", Help: "Sessions whose worker stopped answering."})

	l.Committed = func(b *ledger.Batch, took time.Duration) {
		size.Observe(float64(b.Commands))
		duration.Observe(took.Seconds())
		if len(b.Runs)+len(b.Answers) == 0 {
			return
		}
		for _, run := range b.Runs {
			if run.State == api.StateLost {
				lost.Inc()
			}
		}
		for old, it := range b.Changes {
			switch {
			case old == nil:
			case old.Queued() && it.Epoch > old.Epoch:
				wait.Observe(min(b.Now.Sub(old.Session.Since), b.Now.Sub(old.Session.Due)).Seconds())
			case old.Lane == api.LaneInbox && slices.ContainsFunc(b.Answers, func(a item.Answer) bool { return a.Item == it.ID }):
				answer.Observe(b.Now.Sub(askedAt(old)).Seconds())
			}
		}
	}
}

// askedAt is when a row began to wait for an answer. A task asks anew with each turn.
func askedAt(it *item.Item) time.Time {
	if it.IsAsk() {
		return it.CreatedAt
	}
	return it.UpdatedAt
}

// WatchStreams measures this replica's streams.
func (m *Metrics) WatchStreams(hub *stream.Hub) {
	m.gauge("intray_streams_open", "Open event streams.", func() float64 { return float64(hub.Streams.Load()) })
	lag := m.histogram("intray_stream_lag_seconds", "From a change until it was sent on a stream.", quick)
	hub.Sent = func(took time.Duration) { lag.Observe(max(took, 0).Seconds()) }
}

// WatchJobs counts the failures of the background jobs that this replica runs.
func (m *Metrics) WatchJobs(service *jobs.Service) {
	failures := m.add.NewCounterVec(prometheus.CounterOpts{
		Name: "intray_job_failures_total", Help: "Attempts at a background job that failed.",
	}, []string{"kind"})
	service.OnFailure(func(kind string) { failures.WithLabelValues(kind).Inc() })
}
