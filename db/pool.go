// Package db connects to PostgreSQL and keeps its schema current. The queries
// are in its sub-packages, one for each feature.
package db

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	connectTimeout = 10 * time.Second

	// The pool grows with the cores, but three replicas still fit in a stock
	// server's 100 connections.
	minPoolSize, maxPoolSize = 16, 30
)

// sessionSettings runs on every new connection. JIT compilation takes longer
// than any of our queries. An acknowledged write must be durable whatever the
// server's default, and remote_apply is the one level stronger than on.
//
// A server that freezes or is cut off within a transaction would keep its locks,
// and so stop a workspace on every replica. The database ends such a session.
const sessionSettings = `
SELECT set_config('jit', 'off', false),
       set_config('idle_in_transaction_session_timeout', '10s', false),
       CASE WHEN current_setting('synchronous_commit') <> 'remote_apply'
            THEN set_config('synchronous_commit', 'on', false) END`

// Open returns a pool that has reached the database. The URL's pool_max_conns
// and connect_timeout override the defaults.
func Open(ctx context.Context, url string) (*pgxpool.Pool, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("reach the database: %w", err)
	}
	return pool, nil
}

func parseURL(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("read the database URL: %w", err)
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = int32(min(max(4*runtime.GOMAXPROCS(0), minPoolSize), maxPoolSize))
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, sessionSettings)
		return err
	}
	return config, nil
}
