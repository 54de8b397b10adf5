package permission

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/permissiondb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/route"
)

// List gives the standing permissions, by project.
func (s *Service) List(ctx context.Context, who auth.Principal) (api.Standings, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Standings{}, err
	}
	rows, err := permissiondb.New(s.Pool).StandingList(ctx, who.WorkspaceID)
	if err != nil {
		return api.Standings{}, fmt.Errorf("list standing permissions: %w", err)
	}
	standings := make([]api.Standing, len(rows))
	for i, row := range rows {
		standings[i] = api.Standing{ID: row.ID, Project: row.Project, Prefix: row.Prefix, By: row.ByName, At: row.At.UTC()}
	}
	return api.Standings{Permissions: standings}, nil
}

// Revoke ends a standing permission.
func (s *Service) Revoke(ctx context.Context, who auth.Principal, id string) error {
	if err := access.Check(who, access.Manage); err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		gone, err := permissiondb.New(tx).StandingDelete(ctx, who.WorkspaceID, api.Clean(id))
		if db.Missing(err) {
			return api.NotFound("standing permission", id)
		}
		if err != nil {
			return fmt.Errorf("revoke a standing permission: %w", err)
		}
		return audit.Record(ctx, tx, who, "permission.revoke", gone.Project+": "+gone.Prefix)
	})
}

// Routes adds the permission calls to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "ask-permission", Route: "POST /w/{workspace}/sessions/{id}/permissions", Summary: "Ask leave for an agent's action"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.PermissionRequest]) (api.Decision, error) {
			return s.Ask(ctx, who, in.ID, in.Body)
		})
	route.Add(a, route.Call{Name: "list-permissions", Route: "GET /w/{workspace}/permissions", Summary: "List standing permissions"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Standings, error) {
			return s.List(ctx, who)
		})
	route.AddEmpty(a, route.Call{Name: "revoke-permission", Route: "DELETE /w/{workspace}/permissions/{id}", Summary: "Revoke a standing permission"},
		func(ctx context.Context, who auth.Principal, in *route.Target) error {
			return s.Revoke(ctx, who, in.ID)
		})
}
