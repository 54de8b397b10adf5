package cli

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/private"
)

// databaseFlags selects a database: the one at the URL, or else a private one.
type databaseFlags struct {
	Data            string `help:"The data directory. Defaults to intray in the user's data home." placeholder:"DIR" type:"path"`
	DatabaseURL     string `help:"A PostgreSQL of your own, in place of the private one." placeholder:"URL"`
	DatabaseURLFile string `help:"A file that holds that URL." placeholder:"FILE" type:"path"`
	PostgresBin     string `help:"The directory of the private database's binaries. Defaults to a search." placeholder:"DIR" type:"path"`
}

// database is a database that is ready for use.
type database struct {
	pool     *pgxpool.Pool
	postgres *private.Server // nil unless the database is private
	dir      string          // likewise empty
}

// launcher is private.Start or private.Borrow.
type launcher func(context.Context, private.Config) (*private.Server, error)

// withDatabase calls use, and afterwards closes whatever it opened for it.
func (f databaseFlags) withDatabase(ctx context.Context, launch launcher, use func(database) error) error {
	return f.open(ctx, launch, true, use)
}

// withUnmigrated is withDatabase for a schema that must stay as it is.
func (f databaseFlags) withUnmigrated(ctx context.Context, launch launcher, use func(database) error) error {
	return f.open(ctx, launch, false, use)
}

func (f databaseFlags) open(ctx context.Context, launch launcher, migrate bool, use func(database) error) (err error) {
	var d database
	var precaution func() error
	url, err := readSecret("--database-url", f.DatabaseURL, f.DatabaseURLFile)
	if err != nil {
		return err
	}
	if url == "" {
		if d.dir, err = datadir.Resolve(f.Data); err != nil {
			return err
		}
		if d.postgres, err = launch(ctx, private.Config{Dir: d.dir, Bin: f.PostgresBin}); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, d.postgres.Close()) }()
		url = d.postgres.URL()
		precaution = func() error { return backUpBeforeMigrating(ctx, url, d.dir) }
	}
	if migrate {
		if err := db.MigrateAfter(ctx, url, precaution); err != nil {
			return err
		}
	}
	if d.pool, err = db.Open(ctx, url); err != nil {
		return err
	}
	defer d.pool.Close()
	return use(d)
}
