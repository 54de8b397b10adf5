package archive

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// The refusals of a database to restore into.
var (
	ErrOccupied = errors.New("the database holds data already")
	ErrInUse    = errors.New("the database has other connections")
)

// jobs is what a backup keeps of River's tables, which River migrates by itself: the
// work that is still to do, in the columns that a job is queued with.
var jobs = Part{
	Table: Table{Name: "river_job", Columns: []string{"kind", "args", "queue", "priority", "attempt", "max_attempts", "scheduled_at", "metadata"}},
	Where: "finalized_at IS NULL",
	// A job that is running will be run again, so this attempt doesn't count.
	Values: map[string]string{"attempt": "attempt - (state = 'running')::integer"},
}

func (s *Staged) makeJobs(ctx context.Context) error {
	s.hasJobs = true
	_, err := s.tx.Exec(ctx, "CREATE TABLE "+s.Name(jobs.Name)+
		" (kind text, args jsonb, queue text, priority smallint, attempt smallint, max_attempts smallint, scheduled_at timestamptz, metadata jsonb)")
	return err
}

// Backup writes the whole database to w, as it is at one moment.
func Backup(ctx context.Context, pool *pgxpool.Pool, w io.Writer) error {
	return WithSnapshot(ctx, pool, func(s Snapshot) error {
		var parts []Part
		for _, table := range s.Tables {
			parts = append(parts, Part{Table: table})
		}
		var hasJobs bool // not if its first migration was interrupted
		if err := s.Tx.QueryRow(ctx, "SELECT to_regclass($1) IS NOT NULL", jobs.Name).Scan(&hasJobs); err != nil {
			return err
		}
		if hasJobs {
			parts = append(parts, jobs)
		}
		s.Header.Kind = KindBackup
		return s.Write(ctx, w, parts)
	})
}

// Restore makes a migrated database hold what a backup does, or else changes
// nothing. It gives the backup's tables that are not Intray's, which it leaves out.
func Restore(ctx context.Context, pool *pgxpool.Pool, r *Reader, replace bool) (unknown []string, err error) {
	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if err := claim(ctx, tx, replace); err != nil {
			return err
		}
		staged, err := Stage(ctx, tx, r)
		if err != nil {
			return err
		}
		if err := empty(ctx, tx, append([]Table{jobs.Table}, staged.Tables...)); err != nil {
			return fmt.Errorf("empty the database: %w", err)
		}
		for _, table := range staged.Tables {
			if err := staged.Adopt(ctx, Part{Table: table}); err != nil {
				return err
			}
			if err := advanceSerials(ctx, tx, table); err != nil {
				return err
			}
		}
		if staged.hasJobs {
			if err := staged.Adopt(ctx, Part{Table: jobs.Table}); err != nil {
				return err
			}
		}
		unknown = staged.Unknown
		return staged.Drop(ctx)
	})
	return unknown, err
}

// claim refuses a database with data to lose, or with a server on it, which
// would go on from what it remembers. The lock keeps out one that starts meanwhile.
func claim(ctx context.Context, tx pgx.Tx, replace bool) error {
	const (
		// A connection that has just been closed lingers.
		patience, pause = 50, 0.1 // looks, and seconds before each
		others          = `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND usename = session_user
			AND backend_type = 'client backend' AND pid <> pg_backend_pid())`
	)
	for look, busy := 0, true; busy; look++ {
		if look == patience {
			return ErrInUse
		}
		if _, err := tx.Exec(ctx, "SELECT pg_sleep($1), pg_stat_clear_snapshot()", pause); err != nil {
			return err
		}
		if err := tx.QueryRow(ctx, others).Scan(&busy); err != nil {
			return err
		}
	}
	if _, err := tx.Exec(ctx, "LOCK schema_migrations, people, workspaces"); err != nil {
		return err
	}
	var occupied bool
	if err := tx.QueryRow(ctx, "SELECT EXISTS (SELECT FROM people) OR EXISTS (SELECT FROM workspaces)").Scan(&occupied); err != nil {
		return err
	}
	if occupied && !replace {
		return ErrOccupied
	}
	return nil
}
