package team

import (
	"context"
	"net/http"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

// Routes adds the team's calls to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "list-workspaces", Route: "GET /workspaces", Summary: "List my workspaces"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Workspaces, error) {
			return s.Workspaces(ctx, who)
		})
	route.Add(a, route.Call{Name: "create-workspace", Route: "POST /workspaces", Summary: "Make a workspace", Status: http.StatusCreated},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.NewWorkspace }) (api.Workspace, error) {
			return s.Create(ctx, who, in.Body)
		})
	route.Add(a, route.Call{Name: "patch-workspace", Route: "PATCH /w/{workspace}", Summary: "Rename, archive or restore the workspace"},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.WorkspacePatch }) (api.Workspace, error) {
			return s.Patch(ctx, who, in.Body)
		})
	route.AddEmpty(a, route.Call{Name: "purge-workspace", Route: "DELETE /w/{workspace}", Summary: "Delete an archived workspace for good"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) error { return s.Purge(ctx, who) })

	route.Add(a, route.Call{Name: "list-members", Route: "GET /w/{workspace}/members", Summary: "List the members"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Members, error) {
			return s.Members(ctx, who)
		})
	route.Add(a, route.Call{Name: "patch-member", Route: "PATCH /w/{workspace}/members/{id}", Summary: "Change a member's role"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.MemberPatch]) (api.Member, error) {
			return s.SetRole(ctx, who, in.ID, in.Body.Role)
		})
	route.AddEmpty(a, route.Call{Name: "remove-member", Route: "DELETE /w/{workspace}/members/{id}", Summary: "Remove a member, or leave"},
		func(ctx context.Context, who auth.Principal, in *route.Target) error {
			return s.Remove(ctx, who, in.ID)
		})

	route.Add(a, route.Call{Name: "list-invitations", Route: "GET /w/{workspace}/invitations", Summary: "List the open invitations"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Invitations, error) {
			return s.Invitations(ctx, who)
		})
	route.Add(a, route.Call{Name: "invite", Route: "POST /w/{workspace}/invitations", Summary: "Invite somebody", Status: http.StatusCreated},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.NewInvitation }) (api.Invitation, error) {
			return s.Invite(ctx, who, in.Body)
		})
	route.AddEmpty(a, route.Call{Name: "revoke-invitation", Route: "DELETE /w/{workspace}/invitations/{id}", Summary: "Revoke an invitation"},
		func(ctx context.Context, who auth.Principal, in *route.Target) error {
			return s.RevokeInvitation(ctx, who, in.ID)
		})
}
