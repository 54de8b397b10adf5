package archive

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Table is one of the schema's tables.
type Table struct {
	Name    string
	Columns []string // less those that are computed
	Serials []string // the columns that a sequence fills
	Parents []string // the other tables that its foreign keys name
}

// Tenant reports whether each row belongs to a workspace.
func (t Table) Tenant() bool { return slices.Contains(t.Columns, "workspace_id") }

// The migrator and River make their own tables.
const listTables = `
SELECT c.relname::text,
    array_agg(a.attname::text ORDER BY a.attnum),
    array_agg(a.attname::text) FILTER (WHERE pg_get_serial_sequence(c.oid::regclass::text, a.attname) IS NOT NULL),
    ARRAY(SELECT p.relname::text FROM pg_constraint k JOIN pg_class p ON p.oid = k.confrelid WHERE k.conrelid = c.oid AND p.oid <> c.oid)
FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition
    AND c.relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'workspaces'::regclass)
    AND c.relname <> 'schema_migrations' AND NOT starts_with(c.relname, 'river_')
GROUP BY c.oid, c.relname
ORDER BY c.relname`

// Tables asks the catalog, so that no feature's table can be forgotten. Each
// comes after its parents, which is an order in which they can be filled.
func Tables(ctx context.Context, tx pgx.Tx) ([]Table, error) {
	rows, _ := tx.Query(ctx, listTables) // CollectRows reports any error
	waiting, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Table])
	if err != nil {
		return nil, fmt.Errorf("list the tables: %w", err)
	}
	var ordered []Table
	for len(waiting) > 0 {
		next := slices.IndexFunc(waiting, func(t Table) bool {
			return !slices.ContainsFunc(waiting, func(other Table) bool { return slices.Contains(t.Parents, other.Name) })
		})
		if next < 0 {
			return nil, fmt.Errorf("the foreign keys around the table %s form a circle", waiting[0].Name)
		}
		ordered = append(ordered, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	return ordered, nil
}

// Quote gives names as a list in SQL.
func Quote(names ...string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = pgx.Identifier{name}.Sanitize()
	}
	return strings.Join(quoted, ", ")
}

func empty(ctx context.Context, tx pgx.Tx, tables []Table) error {
	var names []string
	for _, t := range tables {
		names = append(names, t.Name)
	}
	_, err := tx.Exec(ctx, "TRUNCATE "+Quote(names...))
	return err
}

// advanceSerials moves each sequence past the values that were loaded. It never
// moves one back, since a rollback would not undo that.
func advanceSerials(ctx context.Context, tx pgx.Tx, t Table) error {
	for _, column := range t.Serials {
		sql := fmt.Sprintf("SELECT setval(s, greatest(nextval(s), (SELECT max(%s) FROM %s))) FROM pg_get_serial_sequence($1, $2) s", Quote(column), Quote(t.Name))
		if _, err := tx.Exec(ctx, sql, Quote(t.Name), column); err != nil {
			return err
		}
	}
	return nil
}
