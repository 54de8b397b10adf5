// Package servertest runs a real server on a real database inside a test. A
// package that uses it calls dbtest.Main from its TestMain.
package servertest

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/logs"
)

// The workspace that every test server starts with, and its owner.
const (
	Workspace  = "acme"
	OwnerEmail = "owner@example.com"
)

// Options changes how a test server is set up.
type Options struct {
	Lease time.Duration
	Pool  *pgxpool.Pool        // another server's, to make this one a replica
	Mount func(*server.Server) // adds routes before serving starts

	Accounts      server.AccountsConfig
	Webhooks      server.WebhooksConfig
	Notifications server.NotificationsConfig
	Operations    server.OperationsConfig
	Log           *slog.Logger // the test's output if nil
}

// Server is a running server.
type Server struct {
	*server.Server
	URL   string
	Pool  *pgxpool.Pool
	Owner *api.Client // with a personal token of OwnerEmail in Workspace
	Stop  func()      // also called when the test ends

	t    testing.TB
	http *http.Client
}

// Start runs a server until the test ends.
func Start(t testing.TB, options Options) *Server {
	t.Helper()
	if options.Pool == nil {
		options.Pool = dbtest.Pool(t)
	}
	if options.Webhooks.Vault == nil {
		var err error
		options.Webhooks.Vault, err = vault.WithKey("the key that all test servers share")
		require.NoError(t, err)
	}
	listener := httptest.NewUnstartedServer(nil)
	s := &Server{URL: "http://" + listener.Listener.Addr().String(), Pool: options.Pool, t: t}
	s.Server = server.New(server.Config{
		Pool: s.Pool, PublicURL: s.URL, Lease: options.Lease, Log: cmp.Or(options.Log, logs.New(t.Output(), logs.Text, slog.LevelInfo)),
		OperationsConfig: options.Operations,
		AccountsConfig:   options.Accounts, WebhooksConfig: options.Webhooks, NotificationsConfig: options.Notifications,
	})
	if options.Mount != nil {
		options.Mount(s.Server)
	}
	listener.Config.Handler = s.Echo
	listener.Start()
	s.http = listener.Client()

	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { s.Run(ctx) })
	s.Stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
		listener.Close()
	})
	t.Cleanup(s.Stop)
	s.Owner = s.Person(OwnerEmail, Workspace, auth.RoleOwner)
	return s
}

// Client gives a client of Workspace with a token.
func (s *Server) Client(token string) *api.Client {
	return &api.Client{URL: s.URL, Workspace: Workspace, Token: token, HTTP: s.http}
}

// Person enrols a person and gives a client with a personal token of theirs.
func (s *Server) Person(email, workspace string, role auth.Role) *api.Client {
	s.t.Helper()
	member, err := auth.Enrol(s.t.Context(), s.Pool, email, workspace, role)
	require.NoError(s.t, err)
	token, err := auth.Issue(s.t.Context(), s.Pool, auth.Grant{Member: member, Kind: auth.KindPersonal, Name: "test"})
	require.NoError(s.t, err)
	client := s.Client(token.Secret)
	client.Workspace = workspace
	return client
}

// Token has a person make a token, and gives a client with it.
func (s *Server) Token(maker *api.Client, in api.NewToken) *api.Client {
	s.t.Helper()
	token, err := maker.CreateToken(s.t.Context(), in)
	require.NoError(s.t, err)
	client := s.Client(token.Token)
	client.Workspace = maker.Workspace
	return client
}

// Agent gives a client with a new agent token of the owner's.
func (s *Server) Agent() *api.Client { return s.Token(s.Owner, api.NewToken{Kind: "agent"}) }

// Worker gives a client with a new unshared worker token of the owner's.
func (s *Server) Worker() *api.Client { return s.Token(s.Owner, api.NewToken{Kind: "worker"}) }

// Link gives the secret of a sign-in link for a person.
func (s *Server) Link(email string) string {
	s.t.Helper()
	secret, err := auth.IssueLink(s.t.Context(), s.Pool, email)
	require.NoError(s.t, err)
	return secret
}
