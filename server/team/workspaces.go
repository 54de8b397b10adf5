package team

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/ledger"
)

const maxWorkspaces = 100 // past which a person can make no more

// Workspaces lists the caller's workspaces, oldest first and archived last.
func (s *Service) Workspaces(ctx context.Context, who auth.Principal) (api.Workspaces, error) {
	if err := access.Check(who, access.OwnTokens); err != nil {
		return api.Workspaces{}, err
	}
	rows, err := authdb.New(s.Pool).WorkspaceList(ctx, who.PersonID)
	if err != nil {
		return api.Workspaces{}, fmt.Errorf("list the workspaces: %w", err)
	}
	list := make([]api.Workspace, len(rows))
	for i, row := range rows {
		list[i] = api.Workspace{Slug: row.Slug, Name: row.Name, Archived: row.Archived, Role: row.Role}
	}
	return api.Workspaces{Workspaces: list}, nil
}

// Create makes a workspace that the caller owns.
func (s *Service) Create(ctx context.Context, who auth.Principal, in api.NewWorkspace) (api.Workspace, error) {
	made := api.Workspace{Slug: in.Slug, Name: cmp.Or(auth.Tidy(in.Name), in.Slug), Role: string(auth.RoleOwner)}
	taken := api.Conflict("The slug %q is taken. Choose another.", in.Slug)
	switch err := access.Check(who, access.OwnTokens); {
	case err != nil:
		return made, err
	case !auth.IsSlug(in.Slug):
		return made, api.Invalid("A workspace's slug has %s.", auth.SlugRule)
	case !isName(made.Name):
		return made, errName
	case slices.Contains(s.Reserved, in.Slug):
		return made, taken
	}
	owner := who
	owner.WorkspaceID = db.NewID()
	// It runs in the caller's present workspace, which keeps the reply for an Idempotency-Key.
	made, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Workspace]{
		Prepare: func(ctx context.Context, b *ledger.Batch) error {
			held, err := authdb.New(b.DB).WorkspaceList(ctx, who.PersonID)
			if len(held) >= maxWorkspaces {
				return api.Invalid("You are in %d workspaces, which is the limit. Leave or purge some.", maxWorkspaces)
			}
			return err
		},
		Decide: func(b *ledger.Batch) (api.Workspace, error) {
			b.Effect(func(ctx context.Context) error {
				return errors.Join(authdb.New(b.DB).WorkspaceInsert(ctx, who.PersonID, owner.WorkspaceID, made.Slug, made.Name),
					audit.Record(ctx, b.DB, owner, "workspace.create", made.Slug))
			})
			return made, nil
		},
	})
	if db.Duplicate(err) {
		return made, taken
	}
	if err != nil {
		return made, err
	}
	return made, s.Guard.Recheck(ctx)
}

// Patch renames the caller's workspace, which admins may, or archives or restores it, which owners may.
func (s *Service) Patch(ctx context.Context, who auth.Principal, in api.WorkspacePatch) (api.Workspace, error) {
	ability := access.Manage
	if in.Archived != nil {
		ability = access.Own
	}
	if err := access.Check(who, ability); err != nil {
		return api.Workspace{}, err
	}
	if in.Name != nil && !isName(auth.Tidy(*in.Name)) {
		return api.Workspace{}, errName
	}
	var stored *authdb.WorkspaceGetRow
	patched, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Workspace]{
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			stored, err = ledger.Memo(b, "workspace", func() (*authdb.WorkspaceGetRow, error) {
				row, err := authdb.New(b.DB).WorkspaceGet(ctx, b.WorkspaceID)
				return &row, err
			})
			return err
		},
		Decide: func(b *ledger.Batch) (api.Workspace, error) {
			record := func(action, detail string) {
				b.Effect(func(ctx context.Context) error { return audit.Record(ctx, b.DB, who, action, detail) })
			}
			if in.Name != nil && auth.Tidy(*in.Name) != stored.Name {
				stored.Name = auth.Tidy(*in.Name)
				record("workspace.rename", stored.Name)
			}
			if in.Archived != nil && *in.Archived != stored.Archived {
				stored.Archived = *in.Archived
				record(map[bool]string{true: "workspace.archive", false: "workspace.restore"}[stored.Archived], "")
			}
			b.Effect(func(ctx context.Context) error {
				return authdb.New(b.DB).WorkspaceUpdate(ctx, stored.Name, stored.Archived, b.WorkspaceID)
			})
			return api.Workspace{Slug: who.Workspace, Name: stored.Name, Archived: stored.Archived, Role: string(who.Role)}, nil
		},
	})
	if err != nil {
		return patched, err
	}
	return patched, s.Guard.Recheck(ctx)
}

var errName = api.Invalid("A workspace's name has from 1 to %d characters.", auth.MaxName)

func isName(name string) bool { return name != "" && utf8.RuneCountInString(name) <= auth.MaxName }
