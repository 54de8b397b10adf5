package server

import (
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/route"
	"github.com/intray/intray/server/team"
	"github.com/intray/intray/server/token"
)

// AccountsConfig says who gets in.
type AccountsConfig struct{}

// Accounts is the features of people, workspaces and credentials.
type Accounts struct {
	Guard  *auth.Guard
	Tokens *token.Service
	Team   *team.Service
}

// addAccounts also makes the echo instance and the API, since they authenticate.
func (s *Server) addAccounts() {
	s.Guard = auth.NewGuard(s.config.Pool, s.config.Log, strings.HasPrefix(s.config.PublicURL, "https://"))
	s.Echo = route.NewEcho(s.config.Log, s.config.PublicURL)
	s.api = route.New(s.Echo, s.Guard)
	s.Tokens = &token.Service{Guard: s.Guard, Ledger: s.ledger}
	s.Tokens.Routes(s.api)
	s.Team = &team.Service{Pool: s.config.Pool, Guard: s.Guard, Ledger: s.ledger}
	s.Team.Routes(s.api)
	s.loops = append(s.loops, s.Guard.Run)
}
