package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/intray/intray/server/logs"
	"github.com/intray/intray/server/metrics"
)

// logFlags says how a server or a worker logs.
type logFlags struct {
	LogFormat logs.Format `help:"The log's format: text or json." enum:"text,json" default:"text"`
	LogLevel  string      `help:"The least that is logged: debug, info, warn or error." enum:"debug,info,warn,error" default:"info"`
}

func (f logFlags) logger(w io.Writer) *slog.Logger {
	levels := map[string]slog.Level{"debug": slog.LevelDebug, "info": slog.LevelInfo, "warn": slog.LevelWarn, "error": slog.LevelError}
	return logs.New(w, f.LogFormat, levels[f.LogLevel])
}

// monitoringFlags says how a server is watched.
type monitoringFlags struct {
	logFlags
	MetricsAddr     string        `help:"Serve /metrics and /debug/pprof/ here, with no sign-in. Off by default." placeholder:"HOST:PORT"`
	DatabaseTimeout time.Duration `help:"How long the database may be silent before requests get 503." default:"10s"`
}

func (f monitoringFlags) validate() error {
	if _, _, err := net.SplitHostPort(f.MetricsAddr); err != nil && f.MetricsAddr != "" {
		return fmt.Errorf("--metrics-addr %q needs a host and a port, like 127.0.0.1:7701", f.MetricsAddr)
	}
	if f.DatabaseTimeout < time.Second {
		return errors.New("--database-timeout must be at least 1s")
	}
	return nil
}

// serveMetrics serves until stop is called, so that a server is still watched while it drains.
func (f monitoringFlags) serveMetrics(ctx context.Context, m *metrics.Metrics, log *slog.Logger) (stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", f.MetricsAddr)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --metrics-addr", err)
	}
	log.Info("Serving metrics and profiles, with no sign-in", "addr", listener.Addr().String())
	private := &http.Server{Handler: m.Handler(), ReadHeaderTimeout: readHeaderTimeout, IdleTimeout: idleTimeout}
	go func() {
		if err := private.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("No longer serving metrics", "error", err)
		}
	}()
	return func() { private.Close() }, nil
}
