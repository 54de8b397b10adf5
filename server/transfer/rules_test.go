package transfer

import (
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db/archive"
	"github.com/intray/intray/db/dbtest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// harmless lists the columns that look like secrets and are not, and one that no import takes from the file.
var harmless = []string{"members.person_id", "file_chunks.data", "checkpoint_chunks.data", "sessions.tokens"}

// serverWide lists the tables that belong to no workspace.
var serverWide = []string{"people", "identities", "workspaces", "secret_key", "push_keys"}

// unclassified gives whatever would make an export leak, or an import reach beyond its workspace.
func unclassified(t *testing.T, tx pgx.Tx) (faults []string) {
	t.Helper()
	tables, err := archive.Tables(t.Context(), tx)
	require.NoError(t, err)
	for _, table := range tables {
		if !table.Tenant() && !slices.Contains(serverWide, table.Name) {
			faults = append(faults, table.Name+" has no workspace_id")
		}
	}
	for _, part := range travelling(tables, "''") {
		rows, _ := tx.Query(t.Context(), `
			SELECT attname::text, 'may be sealed or hashed' FROM pg_attribute
			WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped
				AND (atttypid IN ('bytea'::regtype, 'bytea[]'::regtype) OR attname ~ 'seal|secret|hash|token|password|credential')
			UNION ALL
			SELECT a.attname, 'is a key across workspaces' FROM (
				SELECT indrelid AS rel, indkey::smallint[] AS key FROM pg_index WHERE indisunique
				UNION SELECT conrelid, conkey FROM pg_constraint WHERE contype = 'f'
			) k JOIN pg_attribute a ON a.attrelid = rel AND a.attnum = ANY (key)
			WHERE rel = $1::text::regclass AND (SELECT attnum FROM pg_attribute WHERE attrelid = rel AND attname = 'workspace_id') <> ALL (key)
			UNION ALL
			SELECT a.attname, 'refers to a serial, which an import renumbers' FROM pg_constraint k
			JOIN pg_attribute a ON a.attrelid = confrelid AND a.attnum = ANY (confkey)
			WHERE conrelid = $1::text::regclass AND pg_get_serial_sequence(confrelid::regclass::text, a.attname) IS NOT NULL`, part.Name)
		var column, fault string
		_, err := pgx.ForEachRow(rows, []any{&column, &fault}, func() error {
			if name := part.Name + "." + column; part.Values[column] == "" && !slices.Contains(harmless, name) {
				faults = append(faults, name+" "+fault)
			}
			return nil
		})
		require.NoError(t, err)
		for _, parent := range part.Parents {
			if left[parent] != "" {
				faults = append(faults, part.Name+" refers to "+parent+", which stays behind")
			}
		}
	}
	return faults
}

func TestEveryTableIsClassified(t *testing.T) {
	t.Parallel()
	tx, err := dbtest.Pool(t).Begin(t.Context())
	require.NoError(t, err)
	defer tx.Rollback(t.Context())
	require.Empty(t, unclassified(t, tx), "say in rules.go what an export does with these")

	tables, err := archive.Tables(t.Context(), tx)
	require.NoError(t, err)
	for name := range left {
		assert.True(t, slices.ContainsFunc(tables, func(table archive.Table) bool { return table.Name == name }), "there is no table %s", name)
	}

	_, err = tx.Exec(t.Context(), `CREATE TABLE novel (workspace_id text, id text PRIMARY KEY, box bytea, pin_hash text); CREATE TABLE stray (n integer)`)
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{
		"novel.id is a key across workspaces", "novel.box may be sealed or hashed", "novel.pin_hash may be sealed or hashed", "stray has no workspace_id",
	}, unclassified(t, tx))
}
