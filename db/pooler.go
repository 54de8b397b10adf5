package db

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// poolerRounds makes a miss unlikely while other clients shuffle a pooler's sessions.
const poolerRounds = 8

var errSharedSessions = errors.New("the database URL leads to a pooler in transaction or statement mode, " +
	"where locks, notifications and settings would reach other clients: use pool_mode=session, or connect to PostgreSQL itself")

// checkSessions refuses a pooler that doesn't keep a session for each connection.
// Two connections ask in turn which backend serves them. A pooler that reuses the
// latest gives both the same, and one that rotates gives each several. The probe
// leaves nothing behind in a session.
func checkSessions(ctx context.Context, config *pgx.ConnConfig) error {
	var conns [2]*pgx.Conn
	for i := range conns {
		conn, err := pgx.ConnectConfig(ctx, config)
		if err != nil {
			return fmt.Errorf("reach the database: %w", err)
		}
		defer conn.Close(context.WithoutCancel(ctx))
		conns[i] = conn
	}
	var backends [2]int
	for range poolerRounds {
		for _, i := range []int{0, 0, 1, 1} {
			var backend int
			if err := conns[i].QueryRow(ctx, "SELECT pg_backend_pid()", pgx.QueryExecModeExec).Scan(&backend); err != nil {
				return fmt.Errorf("reach the database: %w", err)
			}
			if backend == backends[1-i] || backends[i] != 0 && backend != backends[i] {
				return errSharedSessions
			}
			backends[i] = backend
		}
	}
	return nil
}
