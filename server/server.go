// Package server assembles Intray's features on one echo instance.
package server

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/agent"
	"github.com/intray/intray/server/inbox"
	"github.com/intray/intray/server/jobs"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/mcp"
	"github.com/intray/intray/server/permission"
	"github.com/intray/intray/server/project"
	"github.com/intray/intray/server/redact"
	"github.com/intray/intray/server/review"
	"github.com/intray/intray/server/route"
	"github.com/intray/intray/server/search"
	"github.com/intray/intray/server/settings"
	"github.com/intray/intray/server/stream"
)

// DefaultLease is how long a session lives without a heartbeat.
const DefaultLease = 30 * time.Second

// Config is what a server needs.
type Config struct {
	Pool      *pgxpool.Pool // of a migrated database
	PublicURL string        // where browsers reach the server
	Lease     time.Duration // DefaultLease if zero
	Log       *slog.Logger  // the default logger if nil
	AccountsConfig
	WebhooksConfig
	NotificationsConfig
	OperationsConfig
}

// Server is one replica. Any number can share a database.
type Server struct {
	Echo        *echo.Echo
	Jobs        *jobs.Service
	Inbox       *inbox.Service
	Projects    *project.Service
	Agents      *agent.Service
	Settings    *settings.Service
	Permissions *permission.Service
	Redactions  *redact.Service
	Reviews     *review.Service
	Accounts
	Workforce
	Attachments
	Automation
	Webhooks
	Notifications
	Knowledge
	Equipment
	Terminals
	Transfers

	config Config
	api    *route.API
	hub    *stream.Hub
	ledger *ledger.Ledger
	loops  []func(context.Context)
}

// New assembles a server. Serve its Echo, and call Run beside it.
func New(config Config) *Server {
	config.Log, config.Lease = cmp.Or(config.Log, slog.Default()), cmp.Or(config.Lease, DefaultLease)
	pool := config.Pool
	s := &Server{config: config, hub: stream.NewHub(pool, config.Log), Inbox: &inbox.Service{}}
	s.ledger = ledger.New(pool, config.Log, s.hub.Publish)
	s.Jobs = jobs.New(pool, config.Log)
	s.loops = []func(context.Context){s.hub.Run}

	s.addAccounts()
	s.addWorkforce()
	s.addInbox()
	s.addAttachments()
	s.addReviews()
	s.addAutomation()
	s.addWebhooks()
	s.addNotifications()
	s.addKnowledge()
	s.addEquipment()
	s.addTerminals()
	s.addTransfers()
	s.addTools()
	s.Echo.Use(checkProtocol)
	s.addOperations()
	return s
}

func (s *Server) addInbox() {
	pool, log := s.config.Pool, s.config.Log
	index := &search.Index{Pool: pool, Log: log}
	*s.Inbox = inbox.Service{Pool: pool, Ledger: s.ledger, Hub: s.hub, Queue: s.Queue, Search: index, Log: log}
	s.Projects = &project.Service{Pool: pool, Ledger: s.ledger, Hub: s.hub}
	s.Settings = &settings.Service{Pool: pool, Ledger: s.ledger}
	s.Permissions = &permission.Service{Pool: pool, Ledger: s.ledger, Hub: s.hub}
	s.Redactions = &redact.Service{Pool: pool, Ledger: s.ledger, Search: index}
	s.Agents = &agent.Service{Pool: pool, Ledger: s.ledger}
	for _, addRoutes := range []func(*route.API){
		s.Inbox.Routes, s.Projects.Routes, s.Agents.Routes, s.Settings.Routes, s.Permissions.Routes, s.Redactions.Routes,
	} {
		addRoutes(s.api)
	}
	s.hub.Routes(s.api, s.Guard)
	s.loops = append(s.loops, s.Inbox.Run, index.Run)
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

// OpenAPI gives the document that is served at /openapi.json.
func (s *Server) OpenAPI() *huma.OpenAPI { return s.api.Document() }

func (s *Server) addTools() {
	tools := &mcp.Service{Agents: s.Agents, Inbox: s.Inbox, Memory: s.Memory, Queue: s.Queue, Settings: s.Settings}
	tools.Routes(s.api)
}
