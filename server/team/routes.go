package team

import (
	"context"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

// Routes adds the team's calls to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "list-members", Route: "GET /w/{workspace}/members", Summary: "List the members"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Members, error) {
			return s.Members(ctx, who)
		})
}
