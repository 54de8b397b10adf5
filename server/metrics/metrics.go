// Package metrics measures a replica for Prometheus. No label holds a tenant's
// words, and each has a short, fixed list of values.
package metrics

import (
	"net/http"
	"net/http/pprof"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/intray/intray/server/api"
)

// Buckets, in seconds: for what machines wait for, and for what waits on workers and people.
var (
	quick = []float64{.001, .005, .025, .1, .25, 1, 2.5, 10}
	slow  = []float64{.1, 1, 5, 15, 60, 300, 900, 3600, 4 * 3600, 24 * 3600, 7 * 24 * 3600}
)

// Metrics is what one replica has counted since it started.
type Metrics struct {
	registry *prometheus.Registry
	add      promauto.Factory

	requests    *prometheus.CounterVec
	requestTime *prometheus.HistogramVec
}

// New makes Metrics of the process and its requests. The Watch methods add the rest.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m := &Metrics{registry: registry, add: promauto.With(registry)}
	m.add.NewGauge(prometheus.GaugeOpts{
		Name: "intray_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": api.Version()},
	}).Set(1)
	m.requests = m.add.NewCounterVec(prometheus.CounterOpts{
		Name: "intray_http_requests_total", Help: "Requests that have ended.",
	}, []string{"method", "route", "status"})
	m.requestTime = m.add.NewHistogramVec(prometheus.HistogramOpts{
		Name: "intray_http_request_seconds", Help: "How long requests took, with any wait that they asked for.", Buckets: quick,
	}, []string{"method", "route"})
	return m
}

// Served counts a request.
func (m *Metrics) Served(method, route string, status int, took time.Duration) {
	m.requests.WithLabelValues(method, route, strconv.Itoa(status)).Inc()
	m.requestTime.WithLabelValues(method, route).Observe(took.Seconds())
}

// Handler serves /metrics and Go's profiles to anybody, so it needs a private listener.
func (m *Metrics) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes}))
	// Not /debug/pprof/cmdline, since a flag may hold a password.
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return mux
}

func (m *Metrics) histogram(name, help string, buckets []float64) prometheus.Histogram {
	return m.add.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets})
}

func (m *Metrics) gauge(name, help string, read func() float64) {
	m.add.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, read)
}
