package api

import (
	"context"
	"net/http"
)

// Me says what the client's token is. It needs no workspace, and names the token's.
func (c *Client) Me(ctx context.Context) (Identity, error) {
	return call[Identity](ctx, c, request{method: http.MethodGet, url: c.root() + "/me"})
}

// CreateToken makes a credential.
func (c *Client) CreateToken(ctx context.Context, in NewToken) (Token, error) {
	return call[Token](ctx, c, request{method: http.MethodPost, url: c.Endpoint("tokens"), body: in})
}

// RevokeToken ends a credential.
func (c *Client) RevokeToken(ctx context.Context, id string) error {
	_, err := call[struct{}](ctx, c, request{method: http.MethodDelete, url: c.Endpoint("tokens", id)})
	return err
}
