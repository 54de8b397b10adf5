package api

import (
	"context"
	"net/http"
)

// Skills lists the skills.
func (c *Client) Skills(ctx context.Context) ([]Skill, error) {
	reply, err := call[Skills](ctx, c, request{method: http.MethodGet, url: c.Endpoint("skills")})
	return reply.Skills, err
}

// PutSkill adds a skill, or replaces its files.
func (c *Client) PutSkill(ctx context.Context, in NewSkill) (Skill, error) {
	return call[Skill](ctx, c, request{method: http.MethodPut, url: c.Endpoint("skills"), body: in})
}

// SkillFiles gives a skill's files.
func (c *Client) SkillFiles(ctx context.Context, name string) ([]SkillFile, error) {
	reply, err := call[SkillFiles](ctx, c, request{method: http.MethodGet, url: c.Endpoint("skills", name, "files")})
	return reply.Files, err
}

// SessionSkill gives the files of a skill in the kit of a session that the worker holds.
func (c *Client) SessionSkill(ctx context.Context, session, name string) ([]SkillFile, error) {
	reply, err := call[SkillFiles](ctx, c, request{method: http.MethodGet, url: c.Endpoint("sessions", session, "skills", name)})
	return reply.Files, err
}

// Connectors lists the connectors.
func (c *Client) Connectors(ctx context.Context) ([]GrantedConnector, error) {
	reply, err := call[Connectors](ctx, c, request{method: http.MethodGet, url: c.Endpoint("connectors")})
	return reply.Connectors, err
}

// PutConnector adds or replaces a connector.
func (c *Client) PutConnector(ctx context.Context, in NewConnector) (GrantedConnector, error) {
	return call[GrantedConnector](ctx, c, request{method: http.MethodPut, url: c.Endpoint("connectors"), body: in})
}

// Secrets lists the secrets, without their values.
func (c *Client) Secrets(ctx context.Context) ([]Secret, error) {
	reply, err := call[Secrets](ctx, c, request{method: http.MethodGet, url: c.Endpoint("secrets")})
	return reply.Secrets, err
}

// PutSecret adds a secret, or replaces its value.
func (c *Client) PutSecret(ctx context.Context, name string, in NewSecret) (Secret, error) {
	return call[Secret](ctx, c, request{method: http.MethodPut, url: c.Endpoint("secrets", name), body: in})
}

// SetGrants replaces the lists of those who get a skill, a connector or a secret.
func (c *Client) SetGrants(ctx context.Context, kind KitKind, name string, in Grants) (Granted, error) {
	return call[Granted](ctx, c, request{method: http.MethodPut, url: c.Endpoint(kind.Plural(), name, "grants"), body: in})
}

// RemoveFromKit removes a skill, a connector or a secret.
func (c *Client) RemoveFromKit(ctx context.Context, kind KitKind, name string) error {
	return c.do(ctx, request{method: http.MethodDelete, url: c.Endpoint(kind.Plural(), name)})
}
