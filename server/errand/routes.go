package errand

import (
	"context"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

// Routes adds the calls of previews and pull requests to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "start-preview", Route: "POST /w/{workspace}/items/{id}/preview", Summary: "Have a worker preview a task's work"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Item, error) {
			return s.StartPreview(ctx, who, in.ID)
		})
	route.AddEmpty(a, route.Call{Name: "stop-preview", Route: "DELETE /w/{workspace}/items/{id}/preview", Summary: "End a task's preview"},
		func(ctx context.Context, who auth.Principal, in *route.Target) error {
			return s.StopPreview(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "list-errands", Route: "GET /w/{workspace}/worker/errands", Summary: "Read or wait for this worker's previews and pull requests"},
		func(ctx context.Context, who auth.Principal, in *api.ErrandQuery) (api.Errands, error) {
			return s.List(ctx, who, *in)
		})
	route.AddEmpty(a, route.Call{Name: "report-preview", Route: "PUT /w/{workspace}/worker/previews/{id}", Summary: "Report that a task's preview is up, or has ended"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.PreviewReport]) error {
			return s.ReportPreview(ctx, who, in.ID, in.Body)
		})
	a.AddRaw(route.Call{Name: "preview-checkpoint", Route: "GET /w/{workspace}/worker/previews/{id}/checkpoint", Summary: "Download the checkpoint of a task to preview"},
		"Its bytes.", s.Checkpoints.Download(s.Checkpoint))
	route.AddEmpty(a, route.Call{Name: "report-pull", Route: "PUT /w/{workspace}/worker/pulls/{id}", Summary: "Report how a task's pull request stands"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.PullReport]) error {
			return s.ReportPull(ctx, who, in.ID, in.Body)
		})
}
