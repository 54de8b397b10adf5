package archive_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/archive"
	"github.com/intray/intray/db/dbtest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// oldBackup is of a database that has had only the first two migrations.
func oldBackup(t *testing.T) []byte {
	t.Helper()
	steps, err := db.Steps()
	require.NoError(t, err)
	url, early := dbtest.EmptyURL(t), fstest.MapFS{}
	for _, step := range steps[:2] {
		early[fmt.Sprint(step.Version, "_step.up.sql")] = &fstest.MapFile{Data: []byte(step.SQL)}
	}
	require.NoError(t, db.MigrateFS(t.Context(), url, early))
	pool, err := db.Open(t.Context(), url)
	require.NoError(t, err)
	defer pool.Close()
	_, err = pool.Exec(t.Context(), `
		INSERT INTO workspaces (id, slug, name) VALUES ('w', 'shop', E'Shop\n\\.\r\n\t✓');
		INSERT INTO heads VALUES ('w', 7);
		INSERT INTO audit_entries (workspace_id, person_id, by_name, action, detail) SELECT 'w', '', '', '', '' FROM generate_series(1, 3);
		CREATE TABLE operators_own AS SELECT 1 AS n`)
	require.NoError(t, err)
	var backup bytes.Buffer
	require.NoError(t, archive.Backup(t.Context(), pool, &backup))
	return backup.Bytes()
}

func TestAnOldBackupIsCarriedThroughLaterMigrations(t *testing.T) {
	t.Parallel()
	pool := dbtest.Pool(t)
	r, err := archive.NewReader(bytes.NewReader(oldBackup(t)))
	require.NoError(t, err)
	unknown, err := archive.Restore(t.Context(), pool, r, false)
	require.NoError(t, err)
	assert.Equal(t, []string{"operators_own"}, unknown)

	var name string
	var seq, next int
	var watched bool // a later migration adds it
	require.NoError(t, pool.QueryRow(t.Context(), `
		WITH entry AS (INSERT INTO audit_entries (workspace_id, person_id, by_name, action, detail) VALUES ('w', '', '', '', '') RETURNING n)
		SELECT name, seq, watched, n FROM workspaces, heads, entry`).Scan(&name, &seq, &watched, &next))
	assert.Equal(t, []any{"Shop\n\\.\r\n\t✓", 7, false, 4}, []any{name, seq, watched, next})
}

func TestDamageAnywhereIsRefused(t *testing.T) {
	t.Parallel()
	verify := func(file []byte) error {
		r, err := archive.NewReader(bytes.NewReader(file))
		if err != nil {
			return err
		}
		return r.Verify()
	}
	packed := oldBackup(t)
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	text, err := io.ReadAll(unpacker)
	require.NoError(t, err)
	require.NoError(t, errors.Join(verify(packed), verify(text)))

	for n := range packed {
		require.Error(t, verify(packed[:n]), "cut at %d", n)
	}
	for n := range len(text) - len(`{"sha256":""}`) - 64 {
		altered := bytes.Clone(text)
		altered[n] ^= 1
		require.Error(t, verify(altered), "altered at %d", n)
	}
	assert.ErrorIs(t, verify(append(text, text...)), archive.ErrDamaged)
}

func TestAFailedSaveLeavesTheEarlierFile(t *testing.T) {
	t.Parallel()
	path, earlier := filepath.Join(t.TempDir(), "backup"), []byte(`{"intray":1,"kind":"backup"}`+"\n")
	require.NoError(t, os.WriteFile(path, earlier, 0o600))
	assert.ErrorIs(t, archive.Save(path, archive.KindBackup, func(w io.Writer) error {
		fmt.Fprint(w, "half")
		return io.ErrUnexpectedEOF
	}), io.ErrUnexpectedEOF)
	assert.ErrorContains(t, archive.Save(path, archive.KindWorkspace, nil), "is there already")

	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, earlier, kept)
	files, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, files, 1)
}
