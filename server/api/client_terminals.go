package api

import (
	"context"
	"net/http"
)

// ReportTerminal says what a session in a terminal is doing. It takes an agent token.
func (c *Client) ReportTerminal(ctx context.Context, in TerminalReport) error {
	return c.do(ctx, request{method: http.MethodPost, url: c.Endpoint("terminals"), body: in})
}

// Terminals lists the caller's own observed sessions.
func (c *Client) Terminals(ctx context.Context) ([]Terminal, error) {
	reply, err := call[Terminals](ctx, c, request{method: http.MethodGet, url: c.Endpoint("terminals")})
	return reply.Terminals, err
}
