package db

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"github.com/golang-migrate/migrate/v4"
	migratepgx "github.com/golang-migrate/migrate/v4/database/pgx/v5"
	"github.com/golang-migrate/migrate/v4/source"
	"github.com/golang-migrate/migrate/v4/source/iofs"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/intray/intray/migrations"
)

const (
	migrationLock     = 0x696e74726179 // "intray"
	migrationLockPoll = 50 * time.Millisecond
)

// Migrate brings the schema up to date. Any number of replicas may call it at
// once. It refuses a database that a newer Intray has migrated, and one whose
// last migration did not finish.
//
// Ending ctx ends the wait for another replica, but never a migration under way.
func Migrate(ctx context.Context, url string) error {
	return MigrateFS(ctx, url, migrations.FS)
}

// MigrateAfter is Migrate, but first calls any precaution if a schema is there and
// is about to change. If that fails, nothing changes.
func MigrateAfter(ctx context.Context, url string, precaution func() error) error {
	return migrateUp(ctx, url, migrations.FS, precaution)
}

// MigrateFS is Migrate with the given files in place of Intray's own.
func MigrateFS(ctx context.Context, url string, files fs.FS) error {
	return migrateUp(ctx, url, files, nil)
}

func migrateUp(ctx context.Context, url string, files fs.FS, precaution func() error) error {
	config, err := parseURL(url)
	if err != nil {
		return err
	}
	if err := checkSessions(ctx, config.ConnConfig); err != nil {
		return err
	}
	guard, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return fmt.Errorf("reach the database: %w", err)
	}
	defer guard.Close(context.WithoutCancel(ctx)) // also releases the lock
	if err := awaitMigrationLock(ctx, guard); err != nil {
		return fmt.Errorf("wait for another replica's migration: %w", err)
	}

	steps, err := iofs.New(files, ".")
	if err != nil {
		return fmt.Errorf("read the migrations: %w", err)
	}
	// A driver that fails to start keeps its connection, so it gets none from a pool.
	conn := stdlib.OpenDB(*config.ConnConfig)
	defer conn.Close()
	driver, err := migratepgx.WithInstance(conn, &migratepgx.Config{})
	if err != nil {
		return fmt.Errorf("prepare to migrate: %w", err)
	}
	defer driver.Close()
	migrator, err := migrate.NewWithInstance("iofs", steps, "pgx5", driver)
	if err != nil {
		return fmt.Errorf("prepare to migrate: %w", err)
	}

	if err := checkVersion(migrator, steps); err != nil {
		return err
	}
	if version, _, err := migrator.Version(); err == nil && precaution != nil {
		_, noLater := steps.Next(version)
		jobSteps, err := migrateJobs(ctx, config, &rivermigrate.MigrateOpts{DryRun: true})
		if err == nil && (noLater == nil || jobSteps > 0) {
			err = precaution()
		}
		if err != nil {
			return err
		}
	}
	if err := migrator.Up(); err != nil && !errors.Is(err, migrate.ErrNoChange) {
		return fmt.Errorf("migrate the database: %w", err)
	}
	_, err = migrateJobs(context.WithoutCancel(ctx), config, nil)
	return err
}

// migrateJobs brings River's tables up to date, and counts the steps. River takes no lock of its own for that.
func migrateJobs(ctx context.Context, config *pgxpool.Config, options *rivermigrate.MigrateOpts) (int, error) {
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return 0, fmt.Errorf("prepare to migrate: %w", err)
	}
	defer pool.Close()
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return 0, fmt.Errorf("prepare to migrate: %w", err)
	}
	result, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, options)
	if err != nil {
		return 0, fmt.Errorf("migrate the job tables: %w", err)
	}
	return len(result.Versions), nil
}

// awaitMigrationLock polls, because the library's own wait can't be cancelled
// and deadlocks with another replica's CREATE INDEX CONCURRENTLY.
func awaitMigrationLock(ctx context.Context, conn *pgx.Conn) error {
	for {
		var locked bool
		err := conn.QueryRow(ctx, "SELECT pg_try_advisory_lock($1)", migrationLock).Scan(&locked)
		if locked || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(migrationLockPoll):
		}
	}
}

func checkVersion(migrator *migrate.Migrate, steps source.Driver) error {
	version, dirty, err := migrator.Version()
	if errors.Is(err, migrate.ErrNilVersion) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("read the schema's version: %w", err)
	}
	step, _, err := steps.ReadUp(version)
	if err != nil {
		return errNewer(version)
	}
	defer step.Close()
	if !dirty {
		return nil
	}
	// The flag is written apart from the migration, so only a person can tell which is the case.
	retry := "DELETE FROM schema_migrations;"
	if previous, err := steps.Prev(version); err == nil {
		retry = fmt.Sprintf("UPDATE schema_migrations SET version = %d, dirty = false;", previous)
	}
	return fmt.Errorf("migration %d did not finish, and is either fully applied or not at all. "+
		"If its changes are missing, run this SQL and start again: %s "+
		"If they are there: UPDATE schema_migrations SET dirty = false", version, retry)
}
