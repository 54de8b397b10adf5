package schedule

import (
	"context"
	"net/http"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

// Routes adds the schedule calls to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "list-schedules", Route: "GET /w/{workspace}/schedules", Summary: "List schedules"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Schedules, error) {
			return s.List(ctx, who)
		})
	route.Add(a, route.Call{Name: "create-schedule", Route: "POST /w/{workspace}/schedules", Summary: "Add a schedule", Status: http.StatusCreated},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.NewSchedule }) (api.Schedule, error) {
			return s.Create(ctx, who, in.Body)
		})
	route.Add(a, route.Call{Name: "get-schedule", Route: "GET /w/{workspace}/schedules/{id}", Summary: "Read a schedule and its log"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Schedule, error) {
			return s.Get(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "patch-schedule", Route: "PATCH /w/{workspace}/schedules/{id}", Summary: "Change, pause or resume a schedule"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.SchedulePatch]) (api.Schedule, error) {
			return s.Patch(ctx, who, in.ID, in.Body)
		})
	route.AddEmpty(a, route.Call{Name: "remove-schedule", Route: "DELETE /w/{workspace}/schedules/{id}", Summary: "Remove a schedule"},
		func(ctx context.Context, who auth.Principal, in *route.Target) error {
			return s.Remove(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "run-schedule", Route: "POST /w/{workspace}/schedules/{id}/runs", Summary: "Run a schedule now", Status: http.StatusCreated},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Filed, error) {
			return s.RunNow(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "preview-schedule", Route: "GET /w/{workspace}/schedule-preview", Summary: "Give the next runs that a schedule would have"},
		func(_ context.Context, who auth.Principal, in *api.Timing) (api.Times, error) {
			return s.Preview(who, *in)
		})
}
