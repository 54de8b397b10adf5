package team

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/jobs"
)

// tenantTables asks the catalog, so that no feature's table can be forgotten.
const tenantTables = `
SELECT c.oid::regclass::text
FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
WHERE c.relkind IN ('r', 'p') AND a.attname = 'workspace_id'
    AND c.relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'workspaces'::regclass)`

// Purge deletes the caller's workspace, which must be archived, and all that it
// holds. It may take longer than a batch may, so it stays outside the ledger.
func (s *Service) Purge(ctx context.Context, who auth.Principal) error {
	if err := access.Check(who, access.Own); err != nil {
		return err
	}
	err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		members, err := lockRoster(ctx, tx, who.WorkspaceID)
		if err != nil {
			return err
		}
		if err := members.check(who, access.Own); err != nil {
			return err
		}
		workspace, err := authdb.New(tx).WorkspaceGet(ctx, who.WorkspaceID)
		if err != nil {
			return fmt.Errorf("read the workspace: %w", err)
		}
		if !workspace.Archived {
			return api.Conflict("Only an archived workspace can be purged. Archive it first.")
		}
		if err := deleteWorkspace(ctx, tx, who.WorkspaceID); err != nil {
			return fmt.Errorf("purge the workspace: %w", err)
		}
		for id := range members {
			err = errors.Join(err, auth.EnsureWorkspace(ctx, tx, id))
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.Guard.Recheck(ctx)
}

func deleteWorkspace(ctx context.Context, tx pgx.Tx, id string) error {
	// Members go first, since their going writes to other tables.
	if err := authdb.New(tx).MemberDeleteAll(ctx, id); err != nil {
		return err
	}
	rows, _ := tx.Query(ctx, tenantTables) // CollectRows reports any error
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return err
	}
	// In one statement, foreign keys are checked only at the end, so the order doesn't matter.
	for i, table := range tables {
		tables[i] = fmt.Sprintf("purge%d AS (DELETE FROM %s WHERE workspace_id = $1)", i, table)
	}
	_, err = tx.Exec(ctx, "WITH "+strings.Join(tables, ", ")+" DELETE FROM workspaces WHERE id = $1", id)
	if err != nil {
		return err
	}
	// Jobs go last, when no batch can queue another.
	return jobs.Purge(ctx, tx, id)
}
