package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/api"
)

var recordArchives = flag.Bool("record-archives", false, "write this release's backup and export to testdata/archives")

// Only rows that an earlier binary wrote can show that a migration, or a change
// to an item's JSON, has made people's archives useless.
func TestEveryReleasesArchivesStillOpen(t *testing.T) {
	t.Parallel()
	for _, step := range must(db.Steps())(t) {
		assert.NotContains(t, step.SQL, "public.", "migration %d names a schema", step.Version)
	}
	latest := must(filepath.Abs(filepath.Join("testdata", "archives", api.Release)))(t)
	if *recordArchives {
		require.NoError(t, os.MkdirAll(latest, 0o750))
		m, shop := serveExternal(t)
		furnish(t, shop)
		m.run("admin", "backup", filepath.Join(latest, "backup.intray.gz"))
		m.run("export", filepath.Join(latest, "export.intray.gz"))
	}
	require.DirExists(t, latest, "run this test with -record-archives")

	for _, dir := range must(filepath.Glob(filepath.Join(latest, "..", "*")))(t) {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			m := newMachine(t).with("INTRAY_DATABASE_URL=" + dbtest.EmptyURL(t))
			m.run("admin", "restore", filepath.Join(dir, "backup.intray.gz"))
			m.run("admin", "import", filepath.Join(dir, "export.intray.gz"), "--owner", "owner@example.com", "--as", "copy")
			url := m.serve("--keep-logs-days", "0", "--keep-checkpoints-days", "0").URL
			for _, workspace := range []string{"shop", "copy"} {
				var seen strings.Builder
				for _, reply := range portrait(t, m.clientOf(url, "owner@example.com", workspace)) {
					seen.WriteString(reply)
				}
				for _, words := range []string{"Zebra crossing ✓", "Blue", "painting", "Painted.", "Thanks.", "photo.bin", "Deploys", "How we write.", "shop.example.com"} {
					kept := strings.Contains(seen.String(), words) // assert.Contains would print the attachment
					assert.True(t, kept, "%s has lost %q", workspace, words)
				}
			}
		})
	}
}
