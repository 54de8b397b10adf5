package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/archive"
	"github.com/intray/intray/db/private"
	"github.com/intray/intray/db/vaultdb"
	"github.com/intray/intray/server"
)

const (
	backupsDir  = "backups"
	keptBackups = 3 // of those made before migrations
)

type adminBackupCommand struct {
	File     string        `arg:"" help:"Where to write it; - is standard output."`
	Database databaseFlags `embed:""`
}

// Run leaves the schema as it is, so that a newer intray can back up for an older server.
func (c *adminBackupCommand) Run(ctx context.Context) error {
	return c.Database.withUnmigrated(ctx, borrowExisting, func(d database) error {
		err := saveArchive(c.File, archive.KindBackup, func(w io.Writer) error { return archive.Backup(ctx, d.pool, w) })
		if err == nil && hasSecrets(ctx, d) {
			say("The backup leaves out the key that its secrets are sealed under. Keep a copy of %s, or of INTRAY_SECRET_KEY, somewhere else.", vault.FileName)
		}
		return err
	})
}

type adminRestoreCommand struct {
	File     string         `arg:"" help:"What admin backup wrote; - is standard input."`
	Replace  bool           `help:"Delete whatever the database holds now." env:"-"`
	Database databaseFlags  `embed:""`
	Secrets  secretKeyFlags `embed:""`
}

func (c *adminRestoreCommand) Validate() error { return c.Secrets.validate() }

func (c *adminRestoreCommand) Run(ctx context.Context) error {
	err := withArchive(c.File, archive.KindBackup, func(r *archive.Reader) error {
		return c.Database.withDatabase(ctx, private.Start, func(d database) error {
			unknown, err := archive.Restore(ctx, d.pool, r, c.Replace)
			if err != nil {
				return err
			}
			say("Restored the backup of %s.", r.Header.Made.Format(time.RFC3339))
			sayUnknown(unknown)
			return c.adviseOnKey(ctx, d)
		})
	})
	switch {
	case errors.Is(err, private.ErrInUse), errors.Is(err, archive.ErrInUse):
		return fmt.Errorf("%w: stop every server that uses it, and try again", err)
	case errors.Is(err, archive.ErrOccupied):
		return fmt.Errorf("%w: restore into a new --data or an empty --database-url, or give --replace to delete what is there", err)
	}
	return err
}

// adviseOnKey says whether a server with these flags could open the restored secrets.
func (c *adminRestoreCommand) adviseOnKey(ctx context.Context, d database) error {
	if !hasSecrets(ctx, d) {
		say("It holds no sealed secrets, so it needs no secret key.")
		return nil
	}
	var config server.Config
	if err := c.Secrets.configure(&config, c.Database); err != nil {
		return err
	}
	if _, err := config.Vault.Seal(ctx, d.pool, vault.Place{}, ""); err == nil {
		say("The secret key here is the one that its secrets are sealed under.")
		return nil
	}
	say("Its secrets are sealed under a key that is not here, so hooks, notifications and agents' secrets won't work yet.\n"+
		"Give intray serve the old server's key with INTRAY_SECRET_KEY or --secret-key-file, or copy its %s into the data directory.", vault.FileName)
	return nil
}

// hasSecrets errs on the side of giving advice.
func hasSecrets(ctx context.Context, d database) bool {
	_, err := vaultdb.New(d.pool).KeyFingerprint(ctx)
	return !db.Missing(err)
}

// backUpBeforeMigrating saves the private database beside it, and drops the oldest such backups.
func backUpBeforeMigrating(ctx context.Context, url, dataDir string) error {
	const prefix = "before-migration-"
	dir := filepath.Join(dataDir, backupsDir)
	name := prefix + time.Now().UTC().Format("20060102-150405") + archive.Extension
	say("Backing up to %s before migrating.", filepath.Join(dir, name))
	pool, err := db.Open(ctx, url)
	if err != nil {
		return err
	}
	defer pool.Close()
	if err = os.MkdirAll(dir, 0o700); err == nil {
		err = archive.Save(filepath.Join(dir, name), archive.KindBackup, func(w io.Writer) error { return archive.Backup(ctx, pool, w) })
	}
	if err != nil {
		return fmt.Errorf("the database was not migrated, since it could not be backed up first: %w", err)
	}
	earlier, _ := os.ReadDir(dir) // by name; a backup too many does no harm
	earlier = slices.DeleteFunc(earlier, func(file os.DirEntry) bool { return !strings.HasPrefix(file.Name(), prefix) || file.Name() == name })
	slices.Reverse(earlier)
	// Attempts at an upgrade that fails halfway must not push out the one backup that the old binary can open.
	schemas := map[uint]bool{archive.HeaderOf(filepath.Join(dir, name)).Schema: true}
	for newer, file := range earlier {
		path := filepath.Join(dir, file.Name())
		if schema := archive.HeaderOf(path).Schema; !schemas[schema] && len(schemas) < keptBackups {
			schemas[schema] = true
		} else if newer+1 >= keptBackups {
			os.Remove(path)
		}
	}
	return nil
}
