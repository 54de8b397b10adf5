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
	return c.do(ctx, request{method: http.MethodDelete, url: c.Endpoint("tokens", id)})
}

// Tokens lists the caller's tokens or, for an admin, everybody's.
func (c *Client) Tokens(ctx context.Context) (Tokens, error) {
	return call[Tokens](ctx, c, request{method: http.MethodGet, url: c.Endpoint("tokens")})
}

// Members lists the workspace's people.
func (c *Client) Members(ctx context.Context) (Members, error) {
	return call[Members](ctx, c, request{method: http.MethodGet, url: c.Endpoint("members")})
}

// SetRole changes a member's role.
func (c *Client) SetRole(ctx context.Context, id, role string) (Member, error) {
	return call[Member](ctx, c, request{method: http.MethodPatch, url: c.Endpoint("members", id), body: MemberPatch{Role: role}})
}

// RemoveMember takes a person out of the workspace. With one's own id, it is leaving.
func (c *Client) RemoveMember(ctx context.Context, id string) error {
	return c.do(ctx, request{method: http.MethodDelete, url: c.Endpoint("members", id)})
}

// Invite makes a link that lets one person join.
func (c *Client) Invite(ctx context.Context, in NewInvitation) (Invitation, error) {
	return call[Invitation](ctx, c, request{method: http.MethodPost, url: c.Endpoint("invitations"), body: in})
}

// Invitations lists the open invitations.
func (c *Client) Invitations(ctx context.Context) (Invitations, error) {
	return call[Invitations](ctx, c, request{method: http.MethodGet, url: c.Endpoint("invitations")})
}

// RevokeInvitation ends an invitation.
func (c *Client) RevokeInvitation(ctx context.Context, id string) error {
	return c.do(ctx, request{method: http.MethodDelete, url: c.Endpoint("invitations", id)})
}

// Workspaces lists the caller's workspaces.
func (c *Client) Workspaces(ctx context.Context) (Workspaces, error) {
	return call[Workspaces](ctx, c, request{method: http.MethodGet, url: c.root() + "/workspaces"})
}

// CreateWorkspace makes a workspace that the caller owns.
func (c *Client) CreateWorkspace(ctx context.Context, in NewWorkspace) (Workspace, error) {
	return call[Workspace](ctx, c, request{method: http.MethodPost, url: c.root() + "/workspaces", body: in})
}

// PatchWorkspace renames, archives or restores the workspace.
func (c *Client) PatchWorkspace(ctx context.Context, in WorkspacePatch) (Workspace, error) {
	return call[Workspace](ctx, c, request{method: http.MethodPatch, url: c.Endpoint(), body: in})
}

// PurgeWorkspace deletes an archived workspace and all that it holds.
func (c *Client) PurgeWorkspace(ctx context.Context) error {
	return c.do(ctx, request{method: http.MethodDelete, url: c.Endpoint()})
}

// Audit gives a page of the audit log.
func (c *Client) Audit(ctx context.Context, cursor string) (AuditPage, error) {
	return call[AuditPage](ctx, c, request{method: http.MethodGet, url: c.Endpoint("audit"), query: params(map[string]any{"cursor": cursor})})
}
