package project

import (
	"context"
	"net/http"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

// Routes adds the project calls to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "list-projects", Route: "GET /w/{workspace}/projects", Summary: "List projects in rank order"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Projects, error) {
			return s.List(ctx, who)
		})
	route.Add(a, route.Call{Name: "create-project", Route: "POST /w/{workspace}/projects", Summary: "Add a project", Status: http.StatusCreated},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.Project }) (api.Project, error) {
			return s.Create(ctx, who, in.Body)
		})
	route.Add(a, route.Call{Name: "patch-project", Route: "PATCH /w/{workspace}/projects/{id}", Summary: "Change a project"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.ProjectPatch]) (api.Project, error) {
			return s.Patch(ctx, who, in.ID, in.Body)
		})
}
