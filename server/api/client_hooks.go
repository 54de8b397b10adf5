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
	_, err := call[struct{}](ctx, c, request{method: http.MethodDelete, url: c.Endpoint("hooks", id)})
	return err
}
