package db

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/golang-migrate/migrate/v4/source"
	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/migrations"
)

// Step is one of Intray's migrations.
type Step struct {
	Version uint
	SQL     string
}

// Steps gives the migrations in order.
func Steps() ([]Step, error) {
	names, _ := fs.Glob(migrations.FS, "*.up.sql") // the pattern is well formed
	steps := make([]Step, len(names))
	for i, name := range names {
		parsed, parsing := source.Parse(name)
		sql, reading := fs.ReadFile(migrations.FS, name)
		if err := errors.Join(parsing, reading); err != nil {
			return nil, fmt.Errorf("read the migration %s: %w", name, err)
		}
		steps[i] = Step{parsed.Version, string(sql)}
	}
	return steps, nil
}

// Version gives the schema's version, and holds off any migration until tx ends.
// It refuses a schema that is newer than this Intray, or halfway through a migration.
func Version(ctx context.Context, tx pgx.Tx) (version uint, err error) {
	var exists, dirty bool
	if err := tx.QueryRow(ctx, "SELECT to_regclass('schema_migrations') IS NOT NULL").Scan(&exists); err != nil {
		return 0, fmt.Errorf("read the schema's version: %w", err)
	}
	if !exists {
		return 0, errors.New("no Intray has used this database: check its URL")
	}
	if err := tx.QueryRow(ctx, "SELECT version, dirty FROM schema_migrations").Scan(&version, &dirty); err != nil {
		return 0, fmt.Errorf("read the schema's version: %w", err)
	}
	switch steps, err := Steps(); {
	case err != nil:
		return 0, err
	case version > steps[len(steps)-1].Version:
		return 0, errNewer(version)
	case dirty:
		return 0, fmt.Errorf("migration %d is under way or did not finish: intray serve says what to do", version)
	}
	return version, nil
}

func errNewer(version uint) error {
	return fmt.Errorf("the database is at schema version %d, newer than this intray knows: upgrade intray", version)
}
