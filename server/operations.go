package server

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/health"
	"github.com/intray/intray/server/metrics"
	"github.com/intray/intray/server/retention"
	"github.com/intray/intray/server/route"
)

const (
	readyTimeout = 2 * time.Second
	sweepEvery   = 10 * time.Minute
)

// OperationsConfig is what the operator says about monitoring and retention.
type OperationsConfig struct {
	Metrics         *metrics.Metrics // to fill in, for a caller that will serve them
	DatabaseTimeout time.Duration    // health.DefaultTimeout if zero
	Keep            retention.Days
}

func (s *Server) addOperations() {
	c := s.config
	watch := health.New(c.Pool, c.Log, cmp.Or(c.DatabaseTimeout, health.DefaultTimeout))
	s.loops = append(s.loops, watch.Run)
	s.Jobs.Every(sweepEvery, "retention.sweep", (&retention.Service{Pool: c.Pool, Keep: c.Keep}).Sweep)

	s.hub.Bind = watch.Bind
	tracer := route.Tracer{Log: c.Log, Bind: watch.Bind}
	if m := c.Metrics; m != nil {
		tracer.Served = m.Served
		m.WatchDatabase(c.Pool, c.Log)
		m.WatchLedger(s.ledger)
		m.WatchStreams(s.hub)
		m.WatchJobs(s.Jobs)
	}
	s.Echo.Pre(tracer.Trace)

	s.Echo.GET("/healthz", func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") })
	s.Echo.GET("/readyz", func(c echo.Context) error {
		ctx, cancel := context.WithTimeout(c.Request().Context(), readyTimeout)
		defer cancel()
		if err := s.config.Pool.Ping(ctx); err != nil {
			return err
		}
		return c.String(http.StatusOK, "ok\n")
	})
}
