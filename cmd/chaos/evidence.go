package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/db"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// evidence is all that a run leaves for the checker.
type evidence struct {
	seed   uint64
	took   time.Duration
	faults map[string]int

	// What clients saw.
	journal    []entry
	streams    [][]heard
	processes  map[int32][]string
	complaints []violation

	// What the database holds, read with the checker's own queries.
	events   []event
	rows     []row
	answers  []answer
	sessions []session
}

type event struct {
	item.Event
	ItemID string
}

type row struct {
	ID, Body, Note, Result string
	Lane                   api.Lane
	Queued                 bool
	State                  []byte
}

type answer struct {
	ID, Item, Text string
	Receipt        api.Receipt
	Due            time.Time
}

type session struct {
	Item  string
	Epoch int
	State api.State
}

func (s session) id() string { return item.SessionID(s.Item, s.Epoch) }

func (t *trial) gather(ctx context.Context, took time.Duration) (_ *evidence, err error) {
	e := &evidence{seed: t.Seed, took: took, faults: t.caused}
	if e.journal, err = t.journal.entries(); err != nil {
		return nil, err
	}
	if e.processes, err = t.agentProcesses(ctx); err != nil {
		return nil, err
	}
	for _, l := range t.listeners {
		e.streams = append(e.streams, l.heard)
	}
	if err := await(ctx, func() bool { return t.db.Ping(ctx) == nil }); err != nil {
		return nil, err
	}
	t.auditCounts(ctx)
	t.mu.Lock()
	e.complaints = append(e.complaints, t.complaints...)
	t.mu.Unlock()
	return e, pgx.BeginTxFunc(ctx, t.db, pgx.TxOptions{IsoLevel: pgx.RepeatableRead}, func(tx pgx.Tx) error {
		return errors.Join(
			load(ctx, tx, &e.events, scanEvent, "SELECT item_id, seq, type, actor_kind, actor_id, at, change, text, answer_id FROM events ORDER BY seq"),
			load(ctx, tx, &e.rows, pgx.RowToStructByPos, "SELECT id, coalesce(body, ''), coalesce(note, ''), coalesce(result, ''), lane, queued, state FROM items ORDER BY born"),
			load(ctx, tx, &e.answers, pgx.RowToStructByPos, "SELECT id, item_id, text, receipt, due_at FROM answers ORDER BY seq"),
			load(ctx, tx, &e.sessions, pgx.RowToStructByPos, "SELECT item_id, epoch, state FROM sessions ORDER BY item_id, epoch"),
		)
	})
}

func load[T any](ctx context.Context, tx pgx.Tx, into *[]T, scan pgx.RowToFunc[T], query string) (err error) {
	rows, _ := tx.Query(ctx, query) // collecting reports its error
	if *into, err = pgx.CollectRows(rows, scan); err != nil {
		return fmt.Errorf("%s: %w", query, err)
	}
	return nil
}

func scanEvent(from pgx.CollectableRow) (e event, err error) {
	err = from.Scan(&e.ItemID, &e.Seq, &e.Type, &e.Actor.Kind, &e.Actor.ID, &e.At, &e.Change, &e.Text, &e.Answer)
	e.At = e.At.UTC()
	return e, err
}

// auditCounts compares the kept counts with the items in one snapshot. It runs after
// every fault, because at the end all the items are in one lane.
func (s *site) auditCounts(ctx context.Context) {
	const query = `
		SELECT format('%s counts %s items for the project "%s" and the owner "%s", but holds %s', lane, coalesce(items, 0), project, owner, coalesce(held, 0))
		FROM lane_counts FULL JOIN (SELECT lane, project, owner, count(*) AS held FROM items GROUP BY 1, 2, 3) AS rows USING (lane, project, owner)
		WHERE coalesce(items, 0) <> coalesce(held, 0)`
	rows, _ := s.db.Query(ctx, query) // collecting reports its error
	wrong, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil && !db.Unavailable(err) {
		wrong = append(wrong, err.Error())
	}
	for _, text := range wrong {
		s.complain(rowsTrue, "%s", text)
	}
}
