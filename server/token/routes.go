package token

import (
	"context"
	"net/http"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

// Routes adds the token calls to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "me", Route: "GET /me", Summary: "Say what the credential is"},
		func(_ context.Context, who auth.Principal, _ *struct{}) (api.Identity, error) {
			return api.Identity{
				ID: who.ID, Kind: string(who.Kind), Name: access.Actor(who).Name,
				Person: who.PersonID, Workspace: who.Workspace, Role: string(who.Role),
			}, nil
		})
	route.Add(a, route.Call{Name: "list-tokens", Route: "GET /w/{workspace}/tokens", Summary: "List tokens"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Tokens, error) {
			return s.List(ctx, who)
		})
	route.Add(a, route.Call{Name: "create-token", Route: "POST /w/{workspace}/tokens", Summary: "Make a token", Status: http.StatusCreated},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.NewToken }) (api.Token, error) {
			return s.Create(ctx, who, in.Body)
		})
	route.AddEmpty(a, route.Call{Name: "revoke-token", Route: "DELETE /w/{workspace}/tokens/{id}", Summary: "Revoke a token"},
		func(ctx context.Context, who auth.Principal, in *route.Target) error {
			return s.Revoke(ctx, who, in.ID)
		})
}
