package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const (
	defaultAddr = "127.0.0.1:7700"

	maxHeaders = 64 << 10 // bytes, with the URL

	// Package route times bodies and replies, since streams and long polls stay open.
	readHeaderTimeout = 10 * time.Second
	idleTimeout       = 2 * time.Minute
	drainTimeout      = 10 * time.Second
)

// drainFlags is part of serve.
type drainFlags struct {
	DrainDelay time.Duration `help:"How long to go on serving once told to stop, with /readyz failing, so that a load balancer can turn away first." default:"0s"`
}

// linger waits for load balancers to notice that the server is stopping.
func (f drainFlags) linger(log *slog.Logger) {
	if f.DrainDelay > 0 {
		log.Info("draining", "delay", f.DrainDelay)
		time.Sleep(f.DrainDelay)
	}
}

// unreadyAfter fails the readiness check once ctx has ended. Other requests are
// still served, each as the last on its connection, so that clients move on.
func unreadyAfter(ctx context.Context, handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if ctx.Err() != nil {
			w.Header().Set("Connection", "close")
			if r.URL.Path == "/readyz" {
				http.Error(w, "stopping", http.StatusServiceUnavailable)
				return
			}
		}
		handler.ServeHTTP(w, r)
	})
}

// localURL gives the address at which this machine reaches a listener.
func localURL(listener net.Listener) string {
	if addr, ok := listener.Addr().(*net.TCPAddr); ok && addr.IP.IsUnspecified() {
		return "http://127.0.0.1:" + strconv.Itoa(addr.Port)
	}
	return "http://" + listener.Addr().String()
}

// serveHTTP serves until ctx ends, and then lets the requests under way finish.
func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	// Browsers open spare connections, and Shutdown would give each five seconds to speak.
	var silent sync.Map
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: readHeaderTimeout,
		MaxHeaderBytes:    maxHeaders,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		ConnState: func(conn net.Conn, state http.ConnState) {
			if state == http.StateNew {
				silent.Store(conn, true)
			} else {
				silent.Delete(conn)
			}
		},
	}
	server.RegisterOnShutdown(func() {
		for conn := range silent.Range {
			conn.(net.Conn).Close()
		}
	})

	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(fmt.Errorf("accept connections: %w", err), server.Close())
	case <-ctx.Done():
	}

	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if server.Shutdown(drain) != nil {
		log.Warn("cutting off requests that did not finish in time")
		return server.Close()
	}
	return nil
}
