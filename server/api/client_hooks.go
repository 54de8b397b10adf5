package api

import (
	"context"
	"net/http"
)

// CreateHook adds an inbound webhook. Only this reply has its secret.
func (c *Client) CreateHook(ctx context.Context, in NewHook) (Hook, error) {
	return call[Hook](ctx, c, request{method: http.MethodPost, url: c.Endpoint("hooks"), body: in})
}

// Hooks lists the inbound webhooks.
func (c *Client) Hooks(ctx context.Context) ([]Hook, error) {
	reply, err := call[Hooks](ctx, c, request{method: http.MethodGet, url: c.Endpoint("hooks")})
	return reply.Hooks, err
}

// PatchHook changes a hook.
func (c *Client) PatchHook(ctx context.Context, id string, in HookPatch) (Hook, error) {
	return call[Hook](ctx, c, request{method: http.MethodPatch, url: c.Endpoint("hooks", id), body: in})
}

// RotateHook replaces a hook's secret. The old one stops working at once.
func (c *Client) RotateHook(ctx context.Context, id string, in HookSecret) (Hook, error) {
	return call[Hook](ctx, c, request{method: http.MethodPost, url: c.Endpoint("hooks", id, "rotate"), body: in})
}

// RemoveHook removes a hook and its log. Its items stay.
func (c *Client) RemoveHook(ctx context.Context, id string) error {
	return c.do(ctx, request{method: http.MethodDelete, url: c.Endpoint("hooks", id)})
}

// Hook gives one hook, without its secret.
func (c *Client) Hook(ctx context.Context, id string) (Hook, error) {
	return call[Hook](ctx, c, request{method: http.MethodGet, url: c.Endpoint("hooks", id)})
}

// HookDeliveries gives a hook's log.
func (c *Client) HookDeliveries(ctx context.Context, id string) ([]HookDelivery, error) {
	reply, err := call[HookDeliveries](ctx, c, request{method: http.MethodGet, url: c.Endpoint("hooks", id, "deliveries")})
	return reply.Deliveries, err
}

// HookDelivery gives one entry of the log, with its payload.
func (c *Client) HookDelivery(ctx context.Context, id, delivery string) (HookDelivery, error) {
	return call[HookDelivery](ctx, c, request{method: http.MethodGet, url: c.Endpoint("hooks", id, "deliveries", delivery)})
}

// ReplayDelivery takes a logged delivery again, under the hook's present rules.
func (c *Client) ReplayDelivery(ctx context.Context, id, delivery string) (HookDelivery, error) {
	return call[HookDelivery](ctx, c, request{method: http.MethodPost, url: c.Endpoint("hooks", id, "deliveries", delivery, "replay")})
}

// PreviewHook says what a hook would make of a logged delivery, and changes nothing.
func (c *Client) PreviewHook(ctx context.Context, id string, in HookPreview) (Draft, error) {
	return call[Draft](ctx, c, request{method: http.MethodPost, url: c.Endpoint("hooks", id, "preview"), body: in})
}
