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

	head, err := ledgerdb.New(tx).HeadLock(ctx, workspaceID)
	if db.Missing(err) {
		return nil, api.Refuse(http.StatusNotFound, "This workspace is gone.")
	}
	if err != nil {
		return nil, fmt.Errorf("lock the workspace: %w", err)
	}
	b := &Batch{
		Board: &item.Board{
			Now: head.Now.UTC(), Seq: head.Seq, NewID: db.NewID,
			Items: map[string]*item.Item{}, Hosts: map[string]bool{}, Departed: map[string]bool{}, Autonomous: map[string]bool{},
			Checkpoints: map[string]string{},
			Agents:      map[string]api.Agent{},
			Agreed:      map[item.Agreement]api.Agent{},
		},
		WorkspaceID: workspaceID, DB: tx, Commands: len(jobs),
		stored: map[string]*item.Item{}, followed: map[string]bool{}, memos: map[string]any{},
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
	if len(b.Events) > 0 && head.Watched {
		for _, watch := range l.watchers {
			if err := watch(ctx, b); err != nil {
				return nil, err
			}
		}
	}
	if len(b.Events) == 0 && len(b.effects) == 0 {
		return nil, nil
	}
	if err := b.write(ctx, l.replica); err != nil {
		return nil, fmt.Errorf("write the batch: %w", err)
	}
	if l.Committed != nil {
		l.Committed(b, time.Since(start))
	}
	return b.Events, nil
}

// prepare loads what the jobs need. A job whose caller has gone is dropped.
func prepare(ctx context.Context, b *Batch, jobs []*job, replies *replies) error {
	var named []string
	for _, j := range jobs {
		j.err = j.ctx.Err()
		named = append(named, j.items...)
	}
	if err := b.Load(ctx, named...); err != nil {
		return err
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
