package api

import (
	"context"
	"net/http"
)

// CreateProject adds a project, ranked last.
func (c *Client) CreateProject(ctx context.Context, in Project) (Project, error) {
	return call[Project](ctx, c, request{method: http.MethodPost, url: c.Endpoint("projects"), body: in})
}

// PatchProject changes a project.
func (c *Client) PatchProject(ctx context.Context, slug string, in ProjectPatch) (Project, error) {
	return call[Project](ctx, c, request{method: http.MethodPatch, url: c.Endpoint("projects", slug), body: in})
}

// Projects lists the projects in rank order.
func (c *Client) Projects(ctx context.Context) ([]Project, error) {
	reply, err := call[Projects](ctx, c, request{method: http.MethodGet, url: c.Endpoint("projects")})
	return reply.Projects, err
}

// Settings gives the workspace's settings.
func (c *Client) Settings(ctx context.Context) (Settings, error) {
	return call[Settings](ctx, c, request{method: http.MethodGet, url: c.Endpoint("settings")})
}

// PatchSettings changes the workspace's settings.
func (c *Client) PatchSettings(ctx context.Context, in SettingsPatch) (Settings, error) {
	return call[Settings](ctx, c, request{method: http.MethodPatch, url: c.Endpoint("settings"), body: in})
}

// Permit asks leave for an action of a session's agent, and waits for the decision if asked to.
func (c *Client) Permit(ctx context.Context, session string, in PermissionRequest) (Decision, error) {
	return call[Decision](ctx, c, request{method: http.MethodPost, url: c.Endpoint("sessions", session, "permissions"), body: in, wait: in.Wait})
}

// Standings lists the standing permissions.
func (c *Client) Standings(ctx context.Context) ([]Standing, error) {
	reply, err := call[Standings](ctx, c, request{method: http.MethodGet, url: c.Endpoint("permissions")})
	return reply.Permissions, err
}

// RevokeStanding ends a standing permission.
func (c *Client) RevokeStanding(ctx context.Context, id string) error {
	return c.do(ctx, request{method: http.MethodDelete, url: c.Endpoint("permissions", id)})
}
