package server

import (
	"cmp"
	"net/netip"
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/oidc"
	"github.com/intray/intray/server/account"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/route"
	"github.com/intray/intray/server/team"
	"github.com/intray/intray/server/token"
)

// AccountsConfig says who gets in.
type AccountsConfig struct {
	OIDC           oidc.Config // off without an issuer
	Admission      account.Admission
	TrustedProxies []netip.Prefix
	RateLimit      int // requests a second for each credential; auth.DefaultRate if zero
}

// Accounts is the features of people, workspaces and credentials.
type Accounts struct {
	Guard   *auth.Guard
	Account *account.Service
	Team    *team.Service
	Tokens  *token.Service
	Audit   *audit.Service
}

// addAccounts also makes the echo instance and the API, since they authenticate.
func (s *Server) addAccounts() {
	config, pool := s.config, s.config.Pool
	s.Guard = auth.NewGuard(pool, config.Log, strings.HasPrefix(config.PublicURL, "https://"))
	s.Guard.Rate = cmp.Or(config.RateLimit, auth.DefaultRate)
	s.loops = append(s.loops, s.Guard.Run)
	s.Echo = route.NewEcho(config.PublicURL)
	s.Echo.IPExtractor = route.ClientAddress(config.TrustedProxies)
	s.api = route.New(s.Echo, s.Guard)

	s.Account = &account.Service{Pool: pool, Guard: s.Guard, PublicURL: config.PublicURL, Admission: config.Admission}
	if config.OIDC.Issuer != "" {
		s.Account.Provider = oidc.New(config.OIDC, config.PublicURL)
	}
	s.Team = &team.Service{Pool: pool, Guard: s.Guard, Ledger: s.ledger, PublicURL: config.PublicURL, Reserved: config.Admission.Workspaces()}
	s.Tokens = &token.Service{Pool: pool, Guard: s.Guard, Ledger: s.ledger}
	s.Audit = &audit.Service{Pool: pool}
	s.Team.Routes(s.api)
	s.Tokens.Routes(s.api)
	s.Audit.Routes(s.api)
}
