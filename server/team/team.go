// Package team keeps workspaces, their members and their invitations.
package team

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
)

// Service is the team feature.
type Service struct {
	Pool      *pgxpool.Pool
	Guard     *auth.Guard
	Ledger    *ledger.Ledger
	PublicURL string
	Reserved  []string // slugs that the operator's settings name, which nobody else may take
}

// Members lists the people of the caller's workspace.
func (s *Service) Members(ctx context.Context, who auth.Principal) (api.Members, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Members{}, err
	}
	members, err := readMembers(ctx, s.Pool, who.WorkspaceID)
	return api.Members{Members: members}, err
}

func readMembers(ctx context.Context, conn authdb.DBTX, workspaceID string) ([]api.Member, error) {
	rows, err := authdb.New(conn).MemberList(ctx, workspaceID)
	if err != nil {
		return nil, fmt.Errorf("list the members: %w", err)
	}
	members := make([]api.Member, len(rows))
	for i, row := range rows {
		members[i] = api.Member{
			ID: row.ID, Email: row.Email, Verified: row.Verified, Name: auth.Label(row.Name, row.Email, row.Verified),
			Role: row.Role, ByGroup: row.ByGroup,
		}
	}
	return members, nil
}
