package fleet

import (
	"context"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

// Routes adds the fleet's calls to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "report-status", Route: "PUT /w/{workspace}/worker/status", Summary: "Report this worker's status"},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.WorkerStatus }) (api.Orders, error) {
			return s.Report(ctx, who, in.Body)
		})
	route.Add(a, route.Call{Name: "get-orders", Route: "GET /w/{workspace}/worker/orders", Summary: "Read this worker's orders"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Orders, error) {
			return s.Orders(ctx, who)
		})
	route.Add(a, route.Call{Name: "list-workers", Route: "GET /w/{workspace}/workers", Summary: "List workers"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Workers, error) {
			return s.Queue.Workers(ctx, who)
		})
	route.AddEmpty(a, route.Call{Name: "patch-worker", Route: "PATCH /w/{workspace}/workers/{id}", Summary: "Pause, drain or resume a worker"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.WorkerPatch]) error {
			return s.SetMode(ctx, who, in.ID, in.Body.Mode)
		})
	route.AddEmpty(a, route.Call{Name: "set-consent", Route: "PUT /w/{workspace}/workers/{id}/consent", Summary: "Allow a project's commands, or a connector, on my worker, or take that back"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.Consent]) error {
			return s.SetConsent(ctx, who, in.ID, in.Body)
		})
	route.Add(a, route.Call{Name: "get-fleet", Route: "GET /w/{workspace}/fleet", Summary: "Read the pauses and caps"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Fleet, error) {
			return s.Get(ctx, who)
		})
	route.AddEmpty(a, route.Call{Name: "pause", Route: "PUT /w/{workspace}/fleet/pause", Summary: "Pause or resume a project, or everything"},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.Pause }) error {
			return s.Pause(ctx, who, in.Body)
		})
	route.AddEmpty(a, route.Call{Name: "set-caps", Route: "PUT /w/{workspace}/fleet/caps", Summary: "Replace the caps"},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.Caps }) error {
			return s.SetCaps(ctx, who, in.Body)
		})
	route.Add(a, route.Call{Name: "get-usage", Route: "GET /w/{workspace}/usage", Summary: "Sum the usage by day and project"},
		func(ctx context.Context, who auth.Principal, in *api.UsageQuery) (api.UsageReport, error) {
			return s.Usage(ctx, who, *in)
		})
}
