package api

import (
	"context"
	"net/http"
)

// CreateAgent adds an agent.
func (c *Client) CreateAgent(ctx context.Context, in Agent) (Agent, error) {
	return call[Agent](ctx, c, request{method: http.MethodPost, url: c.Endpoint("agents"), body: in})
}

// PatchAgent changes an agent.
func (c *Client) PatchAgent(ctx context.Context, name string, in AgentPatch) (Agent, error) {
	return call[Agent](ctx, c, request{method: http.MethodPatch, url: c.Endpoint("agents", name), body: in})
}

// RemoveAgent removes an agent with its schedules and hooks.
func (c *Client) RemoveAgent(ctx context.Context, name string) error {
	return c.do(ctx, request{method: http.MethodDelete, url: c.Endpoint("agents", name)})
}

// Agents lists the agents.
func (c *Client) Agents(ctx context.Context) ([]Agent, error) {
	reply, err := call[Agents](ctx, c, request{method: http.MethodGet, url: c.Endpoint("agents")})
	return reply.Agents, err
}
