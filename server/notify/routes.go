package notify

import (
	"context"
	"net/http"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

// Routes adds the notification calls to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "get-notifications", Route: "GET /w/{workspace}/notifications", Summary: "Read my channels and quiet hours"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Notifications, error) {
			return s.Get(ctx, who)
		})
	route.Add(a, route.Call{Name: "get-notification-log", Route: "GET /w/{workspace}/notifications/log", Summary: "List the latest notifications"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.NotificationLog, error) {
			return s.Log(ctx, who)
		})
	route.Add(a, route.Call{Name: "get-push-key", Route: "GET /w/{workspace}/notifications/push-key", Summary: "Read the key that browsers subscribe with"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.PushKey, error) {
			return s.PushKey(ctx, who)
		})
	route.AddEmpty(a, route.Call{Name: "set-quiet-hours", Route: "PUT /w/{workspace}/notifications/quiet-hours", Summary: "Set my quiet hours"},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.QuietHours }) error {
			return s.SetQuietHours(ctx, who, in.Body)
		})

	route.Add(a, route.Call{Name: "add-channel", Route: "POST /w/{workspace}/channels", Summary: "Add a place for notifications to go", Status: http.StatusCreated},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.NewChannel }) (api.Channel, error) {
			return s.Add(ctx, who, in.Body)
		})
	route.AddEmpty(a, route.Call{Name: "confirm-channel", Route: "POST /w/{workspace}/channels/{id}/confirm", Summary: "Complete a Slack link"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.Confirmation]) error {
			return s.Confirm(ctx, who, in.ID, in.Body.Code)
		})
	route.Add(a, route.Call{Name: "test-channel", Route: "POST /w/{workspace}/channels/{id}/test", Summary: "Send a test"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Notification, error) {
			return s.Test(ctx, who, in.ID)
		})
	route.AddEmpty(a, route.Call{Name: "remove-channel", Route: "DELETE /w/{workspace}/channels/{id}", Summary: "Remove a channel"},
		func(ctx context.Context, who auth.Principal, in *route.Target) error {
			return s.Remove(ctx, who, in.ID)
		})

	route.AddEmpty(a, route.Call{Name: "set-slack-app", Route: "PUT /w/{workspace}/slack", Summary: "Set the Slack app's credentials"},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.SlackApp }) error {
			return s.SetSlackApp(ctx, who, in.Body)
		})
	route.AddEmpty(a, route.Call{Name: "remove-slack-app", Route: "DELETE /w/{workspace}/slack", Summary: "Remove the Slack app and all links"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) error { return s.RemoveSlackApp(ctx, who) })
}
