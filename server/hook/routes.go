package hook

import (
	"cmp"
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

type loggedTarget struct {
	route.Target
	Delivery string `path:"delivery"`
}

// Routes adds the address that deliveries go to, and the calls that manage hooks.
func (s *Service) Routes(e *echo.Echo, a *route.API) {
	e.POST(path+":id", s.receive)

	const hooks = route.Workspace + "/hooks"
	route.Add(a, route.Call{Name: "list-hooks", Route: "GET " + hooks, Summary: "List inbound webhooks"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Hooks, error) { return s.List(ctx, who) })
	route.Add(a, route.Call{Name: "create-hook", Route: "POST " + hooks, Summary: "Add an inbound webhook", Status: http.StatusCreated},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.NewHook }) (api.Hook, error) {
			return s.Create(ctx, who, in.Body)
		})
	route.Add(a, route.Call{Name: "get-hook", Route: "GET " + hooks + "/{id}", Summary: "Get a hook"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Hook, error) {
			return s.Get(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "patch-hook", Route: "PATCH " + hooks + "/{id}", Summary: "Change a hook"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.HookPatch]) (api.Hook, error) {
			return s.Patch(ctx, who, in.ID, in.Body)
		})
	route.AddEmpty(a, route.Call{Name: "remove-hook", Route: "DELETE " + hooks + "/{id}", Summary: "Remove a hook and its log"},
		func(ctx context.Context, who auth.Principal, in *route.Target) error {
			return s.Remove(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "rotate-hook", Route: "POST " + hooks + "/{id}/rotate", Summary: "Replace a hook's secret"},
		func(ctx context.Context, who auth.Principal, in *route.Write[*api.HookSecret]) (api.Hook, error) {
			return s.Rotate(ctx, who, in.ID, *cmp.Or(in.Body, &api.HookSecret{}))
		})
	route.Add(a, route.Call{Name: "preview-hook", Route: "POST " + hooks + "/{id}/preview", Summary: "Try rules on a logged delivery"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.HookPreview]) (api.Draft, error) {
			return s.Preview(ctx, who, in.ID, in.Body)
		})
	route.Add(a, route.Call{Name: "list-hook-deliveries", Route: "GET " + hooks + "/{id}/deliveries", Summary: "List a hook's latest deliveries"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.HookDeliveries, error) {
			return s.Deliveries(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "get-hook-delivery", Route: "GET " + hooks + "/{id}/deliveries/{delivery}", Summary: "Get a delivery with its payload"},
		func(ctx context.Context, who auth.Principal, in *loggedTarget) (api.HookDelivery, error) {
			return s.Delivery(ctx, who, in.ID, in.Delivery)
		})
	route.Add(a, route.Call{Name: "replay-hook-delivery", Route: "POST " + hooks + "/{id}/deliveries/{delivery}/replay", Summary: "Take a logged delivery again"},
		func(ctx context.Context, who auth.Principal, in *loggedTarget) (api.HookDelivery, error) {
			return s.Replay(ctx, who, in.ID, in.Delivery)
		})
}
