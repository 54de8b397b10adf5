package team

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/ledger"
)

// JoinPath starts the path of an invitation's link.
const JoinPath = "/join/"

const (
	invitationLifetime = 7 * 24 * time.Hour
	maxInvitations     = 200 // open in one workspace
)

// Invite makes a link that lets one person join. Repeated under an
// Idempotency-Key, it gives the same invitation a new link.
func (s *Service) Invite(ctx context.Context, who auth.Principal, in api.NewInvitation) (api.Invitation, error) {
	email, role := strings.TrimSpace(in.Email), cmp.Or(in.Role, string(auth.RoleMember))
	switch err := access.Check(who, access.Manage); {
	case err != nil:
		return api.Invitation{}, err
	case !auth.IsEmail(email):
		return api.Invitation{}, api.Invalid("%.100q is not an email address. Write it like teammate@example.com.", email)
	case !auth.Role(role).Valid():
		return api.Invitation{}, errRole
	}
	token := auth.NewToken("invitation")
	var members roster
	invitation, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Invitation]{
		Prepare: func(ctx context.Context, b *ledger.Batch) error {
			open, err := readInvitations(ctx, b.DB, b.WorkspaceID)
			if err != nil {
				return err
			}
			if len(open) >= maxInvitations {
				return api.Invalid("This workspace has %d open invitations, which is the limit. Revoke some.", maxInvitations)
			}
			members, err = batchRoster(ctx, b)
			return err
		},
		Decide: func(b *ledger.Batch) (api.Invitation, error) {
			made := api.Invitation{ID: token.ID, Email: email, Role: role, ExpiresAt: b.Now.Add(invitationLifetime)}
			if err := members.check(who, access.Manage, role); err != nil {
				return made, err
			}
			b.Effect(func(ctx context.Context) error {
				return errors.Join(authdb.New(b.DB).InvitationInsert(ctx, authdb.InvitationInsertParams{
					WorkspaceID: b.WorkspaceID, ID: made.ID, Hash: auth.Hash(token.Secret), PersonID: who.PersonID,
					Email: email, Role: role, ExpiresAt: made.ExpiresAt,
				}), audit.Record(ctx, b.DB, who, "invitation.create", email+" as "+role))
			})
			return made, nil
		},
		Replay: func(_ context.Context, b *ledger.Batch, made api.Invitation) (api.Invitation, error) {
			b.Effect(func(ctx context.Context) error {
				return authdb.New(b.DB).InvitationRotate(ctx, auth.Hash(token.Secret), b.WorkspaceID, made.ID)
			})
			return made, nil
		},
	})
	invitation.URL = s.PublicURL + JoinPath + token.Secret
	return invitation, err
}

// Invitations lists the invitations that can still be used.
func (s *Service) Invitations(ctx context.Context, who auth.Principal) (api.Invitations, error) {
	if err := access.Check(who, access.Oversee); err != nil {
		return api.Invitations{}, err
	}
	open, err := readInvitations(ctx, s.Pool, who.WorkspaceID)
	return api.Invitations{Invitations: open}, err
}

// RevokeInvitation ends an invitation.
func (s *Service) RevokeInvitation(ctx context.Context, who auth.Principal, id string) error {
	if err := access.Check(who, access.Oversee); err != nil {
		return err
	}
	var open []api.Invitation
	_, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[struct{}]{
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			open, err = readInvitations(ctx, b.DB, b.WorkspaceID)
			return err
		},
		Decide: func(b *ledger.Batch) (struct{}, error) {
			i := slices.IndexFunc(open, func(invitation api.Invitation) bool { return invitation.ID == id })
			if i < 0 {
				return struct{}{}, api.NotFound("open invitation", id)
			}
			b.Effect(func(ctx context.Context) error {
				return errors.Join(authdb.New(b.DB).InvitationDelete(ctx, b.WorkspaceID, id),
					audit.Record(ctx, b.DB, who, "invitation.revoke", open[i].Email))
			})
			return struct{}{}, nil
		},
	})
	return err
}

func readInvitations(ctx context.Context, conn authdb.DBTX, workspaceID string) ([]api.Invitation, error) {
	rows, err := authdb.New(conn).InvitationList(ctx, workspaceID)
	if err != nil {
		return nil, fmt.Errorf("list the invitations: %w", err)
	}
	open := make([]api.Invitation, len(rows))
	for i, row := range rows {
		open[i] = api.Invitation{ID: row.ID, Email: row.Email, Role: row.Role, ExpiresAt: row.ExpiresAt.UTC()}
	}
	return open, nil
}
