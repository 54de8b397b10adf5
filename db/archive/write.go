package archive

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/db"
)

const bufferSize = 64 << 10

// settings make values read the same on any server, and let a large transfer take its time.
const settings = `
SET LOCAL client_encoding = 'UTF8'; SET LOCAL DateStyle = 'ISO'; SET LOCAL IntervalStyle = 'postgres';
SET LOCAL TimeZone = 'UTC'; SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex';
SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0`

// Snapshot is the database at one moment. It holds up no writer, only a migration.
type Snapshot struct {
	Tx     pgx.Tx
	Header Header // with the schema's version and the time
	Tables []Table
}

// WithSnapshot calls read with the database as it is now.
func WithSnapshot(ctx context.Context, pool *pgxpool.Pool, read func(Snapshot) error) error {
	return pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) (err error) {
		s := Snapshot{Tx: tx, Header: Header{Format: format}}
		if _, err := tx.Exec(ctx, settings); err != nil {
			return err
		}
		if s.Header.Schema, err = db.Version(ctx, tx); err != nil {
			return err
		}
		if err := tx.QueryRow(ctx, "SELECT now()").Scan(&s.Header.Made); err != nil {
			return err
		}
		if s.Tables, err = Tables(ctx, tx); err != nil {
			return err
		}
		s.Header.Made = s.Header.Made.UTC()
		return read(s)
	})
}

// Part is what an archive takes of one table.
type Part struct {
	Table
	Where  string            // a condition in SQL; empty for every row
	Values map[string]string // SQL that takes the place of some columns
}

// Select gives the query for the part's rows in a relation.
func (p Part) Select(from string) string {
	var list string
	for _, column := range p.Columns {
		list += ", " + cmp.Or(p.Values[column], Quote(column))
	}
	return fmt.Sprintf("SELECT %s FROM %s WHERE %s", list[1:], from, cmp.Or(p.Where, "true"))
}

// Write streams an archive of the parts to w. It holds one row at a time.
func (s Snapshot) Write(ctx context.Context, w io.Writer, parts []Part) error {
	sent := bufio.NewWriterSize(w, bufferSize)
	packed, _ := gzip.NewWriterLevel(sent, gzip.BestSpeed) // the level is valid
	digest := sha256.New()
	out := io.MultiWriter(packed, digest)
	lines := json.NewEncoder(out)
	if err := lines.Encode(s.Header); err != nil {
		return err
	}
	for _, part := range parts {
		if err := lines.Encode(section{Table: part.Name, Columns: part.Columns}); err != nil {
			return err
		}
		if _, err := s.Tx.Conn().PgConn().CopyTo(ctx, out, "COPY ("+part.Select(Quote(part.Name))+") TO STDOUT"); err != nil {
			return fmt.Errorf("copy the table %s: %w", part.Name, err)
		}
		if _, err := fmt.Fprintln(out, endOfRows); err != nil {
			return err
		}
	}
	return cmp.Or(lines.Encode(section{SHA256: hex.EncodeToString(digest.Sum(nil))}), packed.Close(), sent.Flush())
}
