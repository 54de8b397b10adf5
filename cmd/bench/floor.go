package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/db/private"
)

const floorSchema = `
CREATE TABLE items (id bigint PRIMARY KEY, title text NOT NULL, updated_at timestamptz NOT NULL);
CREATE INDEX ON items (updated_at);
CREATE TABLE ledger (seq bigserial PRIMARY KEY, item bigint NOT NULL, title text NOT NULL, at timestamptz NOT NULL);
INSERT INTO items SELECT n, 'Item ' || n, now() FROM generate_series(0, %d - 1) n;
ANALYZE`

// measureFloor gives F: the transactions per second that PostgreSQL commits
// when each patch is a transaction of its own, with no HTTP and no rules.
func measureFloor(ctx context.Context, postgres *private.Server, duration time.Duration) (perSecond float64, err error) {
	fmt.Fprintln(os.Stderr, "Timing the floor")
	err = withDatabase(ctx, postgres, func(url string) error {
		if err := execute(ctx, url, fmt.Sprintf(floorSchema, items)); err != nil {
			return err
		}
		conns := make([]*pgx.Conn, clients)
		for i := range conns {
			if conns[i], err = pgx.Connect(ctx, url); err != nil {
				return err
			}
			defer conns[i].Close(ctx)
		}

		var commits atomic.Int64
		var group errgroup.Group
		start := time.Now()
		for _, conn := range conns {
			group.Go(func() error {
				// A context that can't end spares pgx a watcher on every round trip.
				for ctx.Err() == nil && time.Since(start) < duration {
					if err := floorPatch(context.WithoutCancel(ctx), conn); err != nil {
						return err
					}
					commits.Add(1)
				}
				return ctx.Err()
			})
		}
		err := group.Wait()
		perSecond = float64(commits.Load()) / time.Since(start).Seconds()
		return err
	})
	return perSecond, err
}

// floorPatch takes five round trips, counting BEGIN and COMMIT.
func floorPatch(ctx context.Context, conn *pgx.Conn) error {
	id, title := rand.N(items), "Patch "+strconv.Itoa(rand.Int())
	return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		var old string
		if err := tx.QueryRow(ctx, "SELECT title FROM items WHERE id = $1 FOR UPDATE", id).Scan(&old); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, "INSERT INTO ledger (item, title, at) VALUES ($1, $2, now())", id, title); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, "UPDATE items SET title = $2, updated_at = now() WHERE id = $1", id, title)
		return err
	})
}

// withDatabase lends use an empty database. Dropping it forces a checkpoint, so
// no measurement pays for the writes of the one before.
func withDatabase(ctx context.Context, postgres *private.Server, use func(url string) error) error {
	if err := execute(ctx, postgres.URL(), "CREATE DATABASE bench"); err != nil {
		return err
	}
	err := use(postgres.DatabaseURL("bench"))
	return errors.Join(err, execute(context.WithoutCancel(ctx), postgres.URL(), "DROP DATABASE bench WITH (FORCE)"))
}

func execute(ctx context.Context, url, sql string) error {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, sql)
	return err
}
