package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/db"
)

// Staged is an archive's rows in a scratch schema, in the shape of today's
// tables. It lives inside one transaction, so a failure leaves nothing behind.
type Staged struct {
	Tables  []Table
	Unknown []string // the archive's tables that are not Intray's, and were passed over

	tx           pgx.Tx
	schema, home string // the scratch schema, and the search path that it displaces
	hasJobs      bool
}

// Stage makes the schema as it was at the archive's version, fills it, and runs
// the migrations that have come since. It touches no table outside that schema,
// whatever the archive holds. The caller must Drop it before committing.
func Stage(ctx context.Context, tx pgx.Tx, r *Reader) (*Staged, error) {
	steps, err := db.Steps()
	if err != nil {
		return nil, err
	}
	then := 1 + slices.IndexFunc(steps, func(step db.Step) bool { return step.Version == r.Header.Schema })
	if then == 0 {
		return nil, fmt.Errorf("the archive is at schema version %d, newer than this intray knows: upgrade intray", r.Header.Schema)
	}
	s := &Staged{tx: tx, schema: Quote("staged_" + db.NewID())}
	if err := tx.QueryRow(ctx, "SHOW search_path").Scan(&s.home); err != nil {
		return nil, err
	}
	if _, err := tx.Exec(ctx, settings+"; CREATE SCHEMA "+s.schema); err != nil {
		return nil, fmt.Errorf("make a scratch schema, which takes the CREATE privilege on the database: %w", err)
	}
	return s, s.Within(ctx, func() error {
		if err := s.migrate(ctx, steps[:then]); err != nil {
			return err
		}
		if err := empty(ctx, tx, s.Tables); err != nil { // of any rows that migrations start them with
			return err
		}
		if err := r.each(func(table section, rows io.Reader) error { return s.load(ctx, table, rows) }); err != nil {
			return err
		}
		return s.migrate(ctx, steps[then:])
	})
}

// Within calls work while the names of tables mean the staged ones.
func (s *Staged) Within(ctx context.Context, work func() error) error {
	const setPath = "SELECT set_config('search_path', $1, true)"
	if _, err := s.tx.Exec(ctx, setPath, s.schema); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	_, err := s.tx.Exec(ctx, setPath, s.home)
	return err
}

// Name gives a staged table's name in SQL.
func (s *Staged) Name(table string) string { return s.schema + "." + Quote(table) }

// Adopt adds a part's staged rows to the real table. Without its Serials among
// its Columns they are numbered afresh, in the same order.
func (s *Staged) Adopt(ctx context.Context, part Part) error {
	sql := fmt.Sprintf("INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE %s", Quote(part.Name), Quote(part.Columns...), part.Select(s.Name(part.Name)))
	if len(part.Serials) > 0 {
		sql += " ORDER BY " + Quote(part.Serials...)
	}
	// Without statistics, the first queries on so many new rows would be planned as for none.
	if _, err := s.tx.Exec(ctx, sql+"; ANALYZE "+Quote(part.Name)); err != nil {
		return fmt.Errorf("fill the table %s: %w", part.Name, err)
	}
	return nil
}

// Drop removes the scratch schema.
func (s *Staged) Drop(ctx context.Context) error {
	_, err := s.tx.Exec(ctx, "DROP SCHEMA "+s.schema+" CASCADE")
	return err
}

func (s *Staged) migrate(ctx context.Context, steps []db.Step) (err error) {
	for _, step := range steps {
		// A transaction can't build an index concurrently, and here nobody waits for one.
		if _, err := s.tx.Exec(ctx, strings.ReplaceAll(step.SQL, " CONCURRENTLY", "")); err != nil {
			return fmt.Errorf("carry the archive through migration %d: %w", step.Version, err)
		}
	}
	s.Tables, err = Tables(ctx, s.tx)
	return err
}

func (s *Staged) load(ctx context.Context, from section, rows io.Reader) error {
	const mostUnknown = 1000
	var table Table
	switch i := slices.IndexFunc(s.Tables, func(t Table) bool { return t.Name == from.Table }); {
	case i >= 0:
		table = s.Tables[i]
	case from.Table == jobs.Name:
		if err := s.makeJobs(ctx); err != nil {
			return err
		}
	case len(s.Unknown) == mostUnknown:
		return errors.New("the archive is full of tables that are not Intray's")
	default:
		s.Unknown = append(s.Unknown, fmt.Sprintf("%.63s", from.Table))
		return nil
	}
	sql := fmt.Sprintf("COPY %s (%s) FROM STDIN", s.Name(from.Table), Quote(from.Columns...))
	if _, err := s.tx.Conn().PgConn().CopyFrom(ctx, rows, sql); err != nil {
		return fmt.Errorf("load the table %s: %w", from.Table, err)
	}
	return advanceSerials(ctx, s.tx, table)
}
