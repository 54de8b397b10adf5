package api

import (
	"context"
	"net/http"
)

// Notifications gives the caller's channels and quiet hours.
func (c *Client) Notifications(ctx context.Context) (Notifications, error) {
	return call[Notifications](ctx, c, request{method: http.MethodGet, url: c.Endpoint("notifications")})
}

// NotificationLog gives the latest notifications to the caller's channels.
func (c *Client) NotificationLog(ctx context.Context) (NotificationLog, error) {
	return call[NotificationLog](ctx, c, request{method: http.MethodGet, url: c.Endpoint("notifications", "log")})
}

// SetQuietHours replaces the caller's quiet hours.
func (c *Client) SetQuietHours(ctx context.Context, in QuietHours) error {
	return c.do(ctx, request{method: http.MethodPut, url: c.Endpoint("notifications", "quiet-hours"), body: in})
}

// PushKey gives what a browser subscribes with.
func (c *Client) PushKey(ctx context.Context) (PushKey, error) {
	return call[PushKey](ctx, c, request{method: http.MethodGet, url: c.Endpoint("notifications", "push-key")})
}

// AddChannel adds a place for notifications to go.
func (c *Client) AddChannel(ctx context.Context, in NewChannel) (Channel, error) {
	return call[Channel](ctx, c, request{method: http.MethodPost, url: c.Endpoint("channels"), body: in})
}

// ConfirmChannel completes a Slack link with the code that was sent there.
func (c *Client) ConfirmChannel(ctx context.Context, id, code string) error {
	return c.do(ctx, request{method: http.MethodPost, url: c.Endpoint("channels", id, "confirm"), body: Confirmation{code}})
}

// TestChannel sends a test at once, and says how that went.
func (c *Client) TestChannel(ctx context.Context, id string) (Notification, error) {
	return call[Notification](ctx, c, request{method: http.MethodPost, url: c.Endpoint("channels", id, "test")})
}

// RemoveChannel removes a channel.
func (c *Client) RemoveChannel(ctx context.Context, id string) error {
	return c.do(ctx, request{method: http.MethodDelete, url: c.Endpoint("channels", id)})
}

// SetSlackApp gives the workspace a Slack app, or new credentials for it.
func (c *Client) SetSlackApp(ctx context.Context, in SlackApp) error {
	return c.do(ctx, request{method: http.MethodPut, url: c.Endpoint("slack"), body: in})
}

// RemoveSlackApp removes the Slack app and every member's link.
func (c *Client) RemoveSlackApp(ctx context.Context) error {
	return c.do(ctx, request{method: http.MethodDelete, url: c.Endpoint("slack")})
}

// Digests gives when digests are made.
func (c *Client) Digests(ctx context.Context) (Digests, error) {
	return call[Digests](ctx, c, request{method: http.MethodGet, url: c.Endpoint("digests")})
}

// SetDigests sets when digests are made.
func (c *Client) SetDigests(ctx context.Context, in Digests) (Digests, error) {
	return call[Digests](ctx, c, request{method: http.MethodPut, url: c.Endpoint("digests"), body: in})
}
