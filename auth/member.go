package auth

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/authdb"
)

var slugPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,62}$`)

// SlugRule says in words what IsSlug accepts.
const SlugRule = "up to 63 lower-case letters, digits, dashes and underscores, starting with a letter or digit"

// IsSlug reports whether text can name a workspace or a project.
func IsSlug(text string) bool { return slugPattern.MatchString(text) }

// Enrol creates the person, the workspace and the membership, each if it is
// missing. A member who is there already keeps their role. The operator vouches
// for the email, so it never finds somebody who only claims it.
func Enrol(ctx context.Context, pool *pgxpool.Pool, email, workspace string, role Role) (member Member, err error) {
	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		member, err = enrol(ctx, authdb.New(tx), email, workspace, role)
		return err
	})
	return member, err
}

func enrol(ctx context.Context, q *authdb.Queries, email, workspace string, role Role) (Member, error) {
	email = strings.TrimSpace(email)
	if !IsEmail(email) {
		return Member{}, fmt.Errorf("%q is not an email address", email)
	}
	if !IsSlug(workspace) {
		return Member{}, fmt.Errorf("%q can't name a workspace: use %s", workspace, SlugRule)
	}
	if !role.Valid() {
		return Member{}, fmt.Errorf("%q is not a role: use one of %v", role, roles)
	}
	personID, err := q.PersonEnsure(ctx, db.NewID(), email)
	if err != nil {
		return Member{}, fmt.Errorf("create the person: %w", err)
	}
	workspaceID, err := q.WorkspaceEnsure(ctx, db.NewID(), workspace)
	if err != nil {
		return Member{}, fmt.Errorf("create the workspace: %w", err)
	}
	held, err := q.MemberEnsure(ctx, workspaceID, personID, string(role), false)
	if err != nil {
		return Member{}, fmt.Errorf("create the membership: %w", err)
	}
	return Member{PersonID: personID, Email: email, WorkspaceID: workspaceID, Workspace: workspace, Role: Role(held)}, nil
}

// Owner is the server's first owner.
type Owner struct {
	Member
	Created  bool // by this call
	SignedIn bool // they have a live browser session, or an identity to start one with
}

// FirstOwner gives the server's earliest owner. On a new server it enrols one
// with this email and workspace, once however many replicas ask.
func FirstOwner(ctx context.Context, pool *pgxpool.Pool, email, workspace string) (owner Owner, err error) {
	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		q := authdb.New(tx)
		if err := q.MemberLockAll(ctx); err != nil {
			return fmt.Errorf("lock the members: %w", err)
		}
		row, err := q.MemberFirstOwner(ctx)
		if db.Missing(err) {
			owner.Created = true
			owner.Member, err = enrol(ctx, q, email, workspace, RoleOwner)
			return err
		}
		if err != nil {
			return fmt.Errorf("find the first owner: %w", err)
		}
		owner.SignedIn = row.SignedIn
		owner.Member = Member{PersonID: row.PersonID, Email: row.Email, WorkspaceID: row.WorkspaceID, Workspace: row.Slug, Role: RoleOwner}
		return nil
	})
	return owner, err
}
