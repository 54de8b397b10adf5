package workflow

import (
	"context"
	"net/http"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

// Routes adds the workflow calls to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "list-workflows", Route: "GET /w/{workspace}/workflows", Summary: "List workflows"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Workflows, error) {
			return s.List(ctx, who)
		})
	route.Add(a, route.Call{Name: "create-workflow", Route: "POST /w/{workspace}/workflows", Summary: "Add a workflow", Status: http.StatusCreated},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.NewWorkflow }) (api.Workflow, error) {
			return s.Create(ctx, who, in.Body)
		})
	route.Add(a, route.Call{Name: "get-workflow", Route: "GET /w/{workspace}/workflows/{id}", Summary: "Read a workflow"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Workflow, error) {
			return s.Get(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "patch-workflow", Route: "PATCH /w/{workspace}/workflows/{id}", Summary: "Change a workflow"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.WorkflowPatch]) (api.Workflow, error) {
			return s.Patch(ctx, who, in.ID, in.Body)
		})
	route.AddEmpty(a, route.Call{Name: "remove-workflow", Route: "DELETE /w/{workspace}/workflows/{id}", Summary: "Remove a workflow and its triggers"},
		func(ctx context.Context, who auth.Principal, in *route.Target) error {
			return s.Remove(ctx, who, in.ID)
		})
	route.AddReply(a, route.Call{Name: "start-run", Route: "POST /w/{workspace}/workflows/{id}/runs", Summary: "Run a workflow", Status: http.StatusCreated, Also: http.StatusOK},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.NewRun]) (*route.Reply[api.Filed], error) {
			filed, err := s.Start(ctx, who, in.ID, in.Body)
			if filed.Repeat {
				return &route.Reply[api.Filed]{Status: http.StatusOK, Body: filed}, err
			}
			return &route.Reply[api.Filed]{Status: http.StatusCreated, Body: filed}, err
		})
	route.Add(a, route.Call{Name: "list-runs", Route: "GET /w/{workspace}/workflows/{id}/runs", Summary: "List a workflow's latest runs"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Rows, error) {
			return s.Runs(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "list-steps", Route: "GET /w/{workspace}/items/{id}/steps", Summary: "List a run's steps"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Rows, error) {
			return s.Steps(ctx, who, in.ID)
		})
}
