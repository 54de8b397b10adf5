package db

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Pipeline is a transaction that saves round trips. Exec only queues its
// statement, which travels with the next query or with Commit and reports any
// error there. It serves as the DBTX of the generated queries.
type Pipeline struct {
	conn   *pgxpool.Conn
	queued *pgx.Batch
}

// Begin starts a Pipeline. The caller must End it.
func Begin(ctx context.Context, pool *pgxpool.Pool) (*Pipeline, error) {
	conn, err := pool.Acquire(ctx)
	if err != nil {
		return nil, fmt.Errorf("get a connection: %w", err)
	}
	p := &Pipeline{conn: conn, queued: &pgx.Batch{}}
	// Each statement must see what was committed while an earlier one waited for a lock.
	p.queued.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	return p, nil
}

// Exec queues a statement. Its command tag is always empty.
func (p *Pipeline) Exec(_ context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	p.queued.Queue(sql, args...)
	return pgconn.CommandTag{}, nil
}

// Query sends what is queued and then the query.
func (p *Pipeline) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	results := p.send(ctx, sql, args)
	rows, err := results.Query()
	if err != nil {
		_ = results.Close() // it repeats err
		return nil, err
	}
	return pipelinedRows{rows, results}, nil
}

// QueryRow sends what is queued and then the query.
func (p *Pipeline) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return pipelinedRow{p.send(ctx, sql, args)}
}

// Commit sends what is queued and commits it.
func (p *Pipeline) Commit(ctx context.Context) error {
	results := p.send(ctx, "COMMIT", nil)
	defer results.Close()
	tag, err := results.Exec()
	if err == nil && tag.String() != "COMMIT" {
		return pgx.ErrTxCommitRollback
	}
	return err
}

// Tx sends what is queued and gives the open transaction in pgx's own form, for
// a library that needs one. The caller neither commits it nor rolls it back.
func (p *Pipeline) Tx(ctx context.Context) (pgx.Tx, error) {
	const nothing = "SELECT"
	if err := p.send(ctx, nothing, nil).Close(); err != nil {
		return nil, err
	}
	return p.conn.BeginTx(ctx, pgx.TxOptions{BeginQuery: nothing})
}

// End rolls back whatever was not committed and returns the connection.
func (p *Pipeline) End(ctx context.Context) {
	if p.conn.Conn().PgConn().TxStatus() != 'I' {
		_, _ = p.conn.Exec(ctx, "ROLLBACK") // if it fails, the pool closes the connection
	}
	p.conn.Release()
}

// send gives the results of a batch that ends with one more statement, read up to that statement.
func (p *Pipeline) send(ctx context.Context, sql string, args []any) pgx.BatchResults {
	batch := p.queued
	p.queued = &pgx.Batch{}
	batch.Queue(sql, args...)
	results := p.conn.SendBatch(ctx, batch)
	for range batch.Len() - 1 {
		_, _ = results.Exec() // an error is repeated by every later read
	}
	return results
}

type pipelinedRows struct {
	pgx.Rows
	results pgx.BatchResults
}

func (r pipelinedRows) Close() {
	r.Rows.Close()
	_ = r.results.Close() // a broken connection fails the next statement too
}

type pipelinedRow struct{ results pgx.BatchResults }

func (r pipelinedRow) Scan(dest ...any) error {
	defer r.results.Close()
	return r.results.QueryRow().Scan(dest...)
}
