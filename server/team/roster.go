package team

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/ledger"
)

// noRole is the role of somebody who is not a member.
const noRole = ""

// roster is a workspace's members by id, read under the workspace's lock. The
// commands of a batch share one, so each sees what those before it did.
type roster map[string]api.Member

func readRoster(ctx context.Context, conn authdb.DBTX, workspaceID string) (roster, error) {
	members, err := readMembers(ctx, conn, workspaceID)
	r := roster{}
	for _, member := range members {
		r[member.ID] = member
	}
	return r, err
}

func batchRoster(ctx context.Context, b *ledger.Batch) (roster, error) {
	return ledger.Memo(b, "roster", func() (roster, error) { return readRoster(ctx, b.DB, b.WorkspaceID) })
}

// check is access.Check by the role that the caller has under the lock, where
// that of their credential may be a second old. Only owners deal in owners.
func (r roster) check(who auth.Principal, ability access.Ability, touched ...string) error {
	if who.Role = auth.Role(r[who.PersonID].Role); who.Role == noRole {
		return api.Refuse(http.StatusUnauthorized, "You are no longer a member of this workspace.")
	}
	for _, role := range touched {
		if auth.Role(role) == auth.RoleOwner {
			if err := access.Check(who, access.Own); err != nil {
				return err
			}
		}
	}
	return access.Check(who, ability)
}

// strands reports whether giving a member this role would leave the workspace with no owner.
func (r roster) strands(id, role string) bool {
	if auth.Role(r[id].Role) != auth.RoleOwner || auth.Role(role) == auth.RoleOwner {
		return false
	}
	for other := range maps.Values(r) {
		if other.ID != id && auth.Role(other.Role) == auth.RoleOwner {
			return false
		}
	}
	return true
}

// storeRole gives a member a new role, or with noRole removes them. What only
// their old role could make ends: invitations, and the sharing of their workers.
func storeRole(ctx context.Context, conn authdb.DBTX, who auth.Principal, member api.Member, role string) (err error) {
	q := authdb.New(conn)
	action, detail := "member.role", fmt.Sprintf("%s, from %s to %s", describe(member), member.Role, role)
	if role == noRole {
		action, detail = "member.remove", describe(member)
		err = q.MemberDelete(ctx, who.WorkspaceID, member.ID)
	} else {
		err = errors.Join(q.MemberSetRole(ctx, role, who.WorkspaceID, member.ID), q.InvitationDeleteOutranking(ctx, who.WorkspaceID, member.ID))
	}
	if err == nil && !auth.Role(role).AtLeast(auth.RoleAdmin) {
		err = q.TokenUnshare(ctx, who.WorkspaceID, member.ID)
	}
	if err != nil {
		return fmt.Errorf("change a membership: %w", err)
	}
	return errors.Join(auth.EnsureWorkspace(ctx, conn, member.ID), audit.Record(ctx, conn, who, action, detail))
}

// describe names a member in the audit log. Names can be shared and changed, so it adds the id.
func describe(member api.Member) string { return member.Name + " [" + member.ID + "]" }
