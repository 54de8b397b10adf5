package ledger

import (
	"context"
	"fmt"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/ledgerdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// transact runs jobs in one transaction and gives the events that it committed.
// It leaves each job's refusal, if any, in the job.
func (l *Ledger) transact(ctx context.Context, workspaceID string, jobs []*job) (events []item.Event, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a command panicked: %v\n%s", fault, debug.Stack())
		}
	}()
	start := time.Now()
	tx, err := db.Begin(ctx, l.pool)
	if err != nil {
		return nil, err
	}
	defer tx.End(ctx)

	b, err := open(ctx, tx, workspaceID, jobs)
	if err != nil {
		return nil, err
	}
	replies, err := loadReplies(ctx, b, jobs)
	if err != nil {
		return nil, err
	}
	if err := prepare(ctx, b, jobs, replies); err != nil {
		return nil, err
	}
	if err := eachLive(jobs, func(j *job) error { return replies.decide(ctx, b, j) }); err != nil {
		return nil, err
	}
	replies.store(b)
	if len(b.Events) > 0 && b.watched {
		for _, watch := range l.watchers {
			if err := watch(ctx, b); err != nil {
				return nil, err
			}
		}
	}
	if len(b.Events) == 0 && len(b.effects) == 0 {
		return nil, nil
	}
	if err := b.write(ctx); err != nil {
		return nil, fmt.Errorf("write the batch: %w", err)
	}
	if l.Committed != nil {
		l.Committed(b, time.Since(start))
	}
	return b.Events, nil
}

// open takes the workspace's lock and loads the items that the jobs name, in one round trip.
func open(ctx context.Context, tx *db.Pipeline, workspaceID string, jobs []*job) (*Batch, error) {
	b := &Batch{
		Board: item.NewBoard(db.NewID), WorkspaceID: workspaceID, DB: tx, Commands: len(jobs),
		stored: make(map[string]*item.Item, len(jobs)), followed: make(map[string]bool, len(jobs)), memos: map[string]any{},
	}
	var named []string
	for _, j := range jobs {
		named = append(named, j.items...)
	}
	q := ledgerdb.New(tx)
	_ = q.HeadLock(ctx, workspaceID) // it travels with the query
	rows, err := q.BatchOpen(ctx, b.unread(named), workspaceID)
	if err != nil {
		return nil, fmt.Errorf("lock the workspace: %w", err)
	}
	if len(rows) == 0 {
		return nil, api.Refuse(http.StatusNotFound, "This workspace is gone.")
	}
	b.Now, b.Seq, b.watched = rows[0].Now.UTC(), rows[0].Seq, rows[0].Watched
	for _, row := range rows {
		if row.State != nil {
			it, err := decode(ledgerdb.ItemLoadRow{State: row.State, Body: row.Body, Note: row.Note, Result: row.Result})
			if err != nil {
				return nil, err
			}
			b.stored[it.ID], b.Items[it.ID] = it, it
		}
	}
	return b, b.Load(ctx, named...)
}

// prepare loads what else the jobs need. A job whose caller has gone is dropped.
func prepare(ctx context.Context, b *Batch, jobs []*job, replies *replies) error {
	for _, j := range jobs {
		j.err = j.ctx.Err()
	}
	err := eachLive(jobs, func(j *job) error {
		if j.prepare == nil || replies.has(j) {
			return nil
		}
		return j.prepare(ctx, b)
	})
	if err != nil {
		return err
	}
	return b.Load(ctx, b.wanted...)
}

// eachLive takes a step for each job that has not been refused, and stops at an error that is no refusal.
func eachLive(jobs []*job, step func(*job) error) error {
	for _, j := range jobs {
		if j.err != nil {
			continue
		}
		if j.err = step(j); j.err != nil && api.StatusOf(j.err) == 0 {
			return j.err
		}
	}
	return nil
}
