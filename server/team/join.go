package team

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
)

// People join before they have a principal in the workspace, so these functions
// run in their caller's transaction and take the ledger's lock themselves.

// Welcome is an invitation as its holder sees it.
type Welcome struct {
	Workspace api.Workspace // with the role that is offered
	Email, By string

	id, workspaceID string
}

// FindInvitation reads an invitation without spending it.
func FindInvitation(ctx context.Context, conn authdb.DBTX, secret string) (Welcome, error) {
	row, err := authdb.New(conn).InvitationFind(ctx, auth.Hash(secret))
	if db.Missing(err) {
		return Welcome{}, api.Refuse(http.StatusNotFound, "This invitation has been used or revoked, or has expired. Ask for a new one.")
	}
	if err != nil {
		return Welcome{}, fmt.Errorf("find the invitation: %w", err)
	}
	return Welcome{
		Workspace: api.Workspace{Slug: row.Slug, Name: row.WorkspaceName, Role: row.Role},
		Email:     row.Email, By: auth.Label(row.MakerName, row.MakerEmail, row.MakerVerified),
		id: row.ID, workspaceID: row.WorkspaceID,
	}, nil
}

// Accept spends an invitation on a person. If they are a member already, it
// changes nothing and stays good for whom it was meant.
func Accept(ctx context.Context, tx pgx.Tx, secret, personID string) error {
	welcome, err := FindInvitation(ctx, tx, secret)
	if err != nil {
		return err
	}
	members, err := lockRoster(ctx, tx, welcome.workspaceID)
	if err != nil || members[personID].Role != noRole {
		return err
	}
	// It may have been spent during the wait for the lock.
	if _, err := FindInvitation(ctx, tx, secret); err != nil {
		return err
	}
	if err := authdb.New(tx).InvitationDelete(ctx, welcome.workspaceID, welcome.id); err != nil {
		return fmt.Errorf("spend the invitation: %w", err)
	}
	why := fmt.Sprintf("on the invitation of %s by %s", welcome.Email, welcome.By)
	return join(ctx, tx, welcome.workspaceID, personID, auth.Role(welcome.Workspace.Role), false, why)
}

// Seats is a role in each of some workspaces, by their slugs.
type Seats map[string]auth.Role

// Seat gives a person the seats that the operator's settings grant, and makes
// any workspace that is missing. With byGroup, the memberships that groups gave
// earlier follow the seats too, unless that would leave no owner. Other
// memberships stay as they are.
func Seat(ctx context.Context, tx pgx.Tx, personID string, seats Seats, byGroup bool) error {
	q := authdb.New(tx)
	held, err := q.WorkspaceList(ctx, personID)
	if err != nil {
		return fmt.Errorf("list the person's workspaces: %w", err)
	}
	slugs := slices.Collect(maps.Keys(seats))
	for _, row := range held {
		if byGroup && row.ByGroup && seats[row.Slug] == noRole {
			slugs = append(slugs, row.Slug)
		}
	}
	slices.Sort(slugs) // so that sign-ins take the locks in one order
	for _, slug := range slugs {
		// Ensure would lock the workspace's row before its head, and a rename locks them the other way round.
		workspaceID, err := q.WorkspaceBySlug(ctx, slug)
		if db.Missing(err) {
			workspaceID, err = q.WorkspaceEnsure(ctx, db.NewID(), slug)
		}
		if err != nil {
			return fmt.Errorf("find the workspace %s: %w", slug, err)
		}
		members, err := lockRoster(ctx, tx, workspaceID)
		if err != nil {
			return err
		}
		switch member, role := members[personID], string(seats[slug]); {
		case member.Role == role:
		case member.Role == noRole:
			err = join(ctx, tx, workspaceID, personID, seats[slug], byGroup, "by the server's settings")
		case byGroup && member.ByGroup && !members.strands(personID, role):
			err = storeRole(ctx, tx, audit.Operator(workspaceID), member, role)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func lockRoster(ctx context.Context, tx pgx.Tx, workspaceID string) (roster, error) {
	if err := authdb.New(tx).WorkspaceLock(ctx, workspaceID); err != nil {
		return nil, fmt.Errorf("lock the workspace: %w", err)
	}
	return readRoster(ctx, tx, workspaceID)
}

func join(ctx context.Context, tx pgx.Tx, workspaceID, personID string, role auth.Role, byGroup bool, why string) error {
	q := authdb.New(tx)
	_, joinErr := q.MemberEnsure(ctx, workspaceID, personID, string(role), byGroup)
	person, err := q.PersonGet(ctx, personID)
	if err := errors.Join(joinErr, err); err != nil {
		return fmt.Errorf("add the member: %w", err)
	}
	who := auth.Principal{
		Member: auth.Member{PersonID: personID, WorkspaceID: workspaceID},
		Kind:   auth.KindBrowser, Label: auth.Label(person.Name, person.Email, person.Verified),
	}
	return audit.Record(ctx, tx, who, "member.join", fmt.Sprintf("As %s, %s", role, why))
}
