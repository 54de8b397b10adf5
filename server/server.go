// Package server assembles Intray's features on one echo instance.
package server

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/labstack/echo/v4"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/server/inbox"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/mcp"
	"github.com/intray/intray/server/project"
	"github.com/intray/intray/server/queue"
	"github.com/intray/intray/server/route"
	"github.com/intray/intray/server/stream"
	"github.com/intray/intray/server/token"
)

// DefaultLease is how long a session lives without a heartbeat.
const DefaultLease = 30 * time.Second

// Config is what a server needs.
type Config struct {
	Pool      *pgxpool.Pool // of a migrated database
	PublicURL string        // where browsers reach the server
	Lease     time.Duration // DefaultLease if zero
	Log       *slog.Logger  // the default logger if nil
}

// Server is one replica. Any number can share a database.
type Server struct {
	Echo     *echo.Echo
	Guard    *auth.Guard
	Inbox    *inbox.Service
	Projects *project.Service
	Queue    *queue.Service
	Tokens   *token.Service

	loops []func(context.Context)
}

// New assembles a server. Serve its Echo, and call Run beside it.
func New(config Config) *Server {
	pool, log, replica := config.Pool, cmp.Or(config.Log, slog.Default()), db.NewID()
	hub := stream.NewHub(pool, log, replica)
	writes := ledger.New(pool, log, replica, hub.Publish)

	s := &Server{Echo: route.NewEcho(log, config.PublicURL)}
	s.Guard = auth.NewGuard(pool, log, strings.HasPrefix(config.PublicURL, "https://"))
	s.Tokens = &token.Service{Guard: s.Guard, Ledger: writes}
	s.Projects = &project.Service{Pool: pool, Ledger: writes}
	s.Queue = &queue.Service{Pool: pool, Ledger: writes, Hub: hub, Logger: log, Lease: cmp.Or(config.Lease, DefaultLease)}
	s.Inbox = &inbox.Service{Pool: pool, Ledger: writes, Hub: hub, Queue: s.Queue}
	tools := &mcp.Service{Inbox: s.Inbox, Queue: s.Queue}
	s.loops = []func(context.Context){hub.Run, writes.Run, s.Guard.Run, s.Queue.Run}

	api := route.New(s.Echo, s.Guard)
	for _, addRoutes := range []func(*route.API){s.Tokens.Routes, s.Projects.Routes, s.Inbox.Routes, s.Queue.Routes, hub.Routes, tools.Routes} {
		addRoutes(api)
	}
	s.Echo.GET("/healthz", func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") })
	s.Echo.GET("/readyz", func(c echo.Context) error {
		ctx, cancel := context.WithTimeout(c.Request().Context(), 2*time.Second)
		defer cancel()
		if err := pool.Ping(ctx); err != nil {
			return err
		}
		return c.String(http.StatusOK, "ok\n")
	})
	return s
}

// Run does the background work until ctx ends. That also ends streams and long
// polls; other requests are still served, so that they can drain.
func (s *Server) Run(ctx context.Context) {
	var loops sync.WaitGroup
	for _, loop := range s.loops {
		loops.Go(func() { loop(ctx) })
	}
	loops.Wait()
}
