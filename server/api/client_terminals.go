package api

import (
	"context"
	"net/http"
)

// ReportTerminal says what a session in a terminal is doing. It takes an agent token.
func (c *Client) ReportTerminal(ctx context.Context, in TerminalReport) error {
	_, err := call[struct{}](ctx, c, request{method: http.MethodPost, url: c.Endpoint("terminals"), body: in})
	return err
}

// Terminals lists the caller's own observed sessions.
func (c *Client) Terminals(ctx context.Context) ([]Terminal, error) {
	reply, err := call[Terminals](ctx, c, request{method: http.MethodGet, url: c.Endpoint("terminals")})
	return reply.Terminals, err
}
