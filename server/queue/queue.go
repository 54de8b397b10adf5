// Package queue hands sessions to workers and follows them: claims, leases,
// heartbeats, logs, finishes, and the guards on each.
package queue

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/queuedb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/roster"
	"github.com/intray/intray/server/stream"
)

// Service is the queue feature.
type Service struct {
	Pool   *pgxpool.Pool
	Ledger *ledger.Ledger
	Hub    *stream.Hub
	Logger *slog.Logger
	Lease  time.Duration
	// Announce tells browsers of a task's new log or usage or, with no task, that the fleet has changed. It must not block.
	Announce func(workspaceID, task string)
	// Equip gives the kit of the session that a worker has just claimed, or nil.
	Equip func(ctx context.Context, worker auth.Principal, task *item.Item) (*api.Kit, error)

	Rosters  roster.Cache
	presence presence
}

// session names one claimed session.
type session struct {
	id    string
	task  string
	epoch int
}

func parseSession(id string) session {
	task, epoch := item.SplitSessionID(id)
	return session{id: id, task: task, epoch: epoch}
}

// actor is the author of what a session reports.
func (s session) actor(task *item.Item) api.Actor {
	actor := api.Actor{Kind: api.ActorSession, ID: s.id}
	if task != nil && task.Session != nil {
		actor.Name = task.Session.Runtime
	}
	return actor
}

// find reads a session's record, or refuses with 404.
func (s session) find(ctx context.Context, conn queuedb.DBTX, workspaceID string) (queuedb.SessionGetRow, error) {
	row, err := queuedb.New(conn).SessionGet(ctx, workspaceID, s.task, s.epoch)
	if db.Missing(err) {
		return row, api.NotFound("session", s.id)
	}
	if err != nil {
		return row, fmt.Errorf("read a session: %w", err)
	}
	return row, nil
}

// state gives a session's state, provided that this worker claimed it.
func (s session) state(ctx context.Context, conn queuedb.DBTX, worker auth.Principal) (api.State, error) {
	row, err := s.find(ctx, conn, worker.WorkspaceID)
	if err == nil && row.WorkerID != worker.ID {
		err = api.Forbidden("Another worker claimed this session. A worker reports only on its own.")
	}
	return api.State(row.State), err
}

func fenced(state api.State) error {
	return api.Conflict("This session is over (%s) and can change nothing. End its agent.", state)
}

// Held gives the task of a session that the worker holds, and that is running.
func (s *Service) Held(ctx context.Context, worker auth.Principal, id string) (*item.Item, error) {
	session := parseSession(id)
	state, err := session.state(ctx, s.Pool, worker)
	if err != nil {
		return nil, err
	}
	task, _, err := ledger.State(ctx, s.Pool, worker.WorkspaceID, session.task)
	if err == nil && !task.Running(session.epoch) {
		err = fenced(state)
	}
	return task, err
}

// Sessions lists a task's sessions, oldest first.
func (s *Service) Sessions(ctx context.Context, who auth.Principal, id string) (api.Sessions, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Sessions{}, err
	}
	task, _, err := ledger.State(ctx, s.Pool, who.WorkspaceID, id)
	if err != nil {
		return api.Sessions{}, err
	}
	rows, err := queuedb.New(s.Pool).SessionList(ctx, s.Lease.Milliseconds(), who.WorkspaceID, id)
	if err != nil {
		return api.Sessions{}, fmt.Errorf("list sessions: %w", err)
	}
	sessions := make([]api.Session, len(rows))
	for i, row := range rows {
		sessions[i] = api.Session{
			ID: item.SessionID(id, row.Epoch), State: api.State(row.State), Epoch: row.Epoch,
			Worker: row.WorkerName, Runtime: row.Runtime, Cause: row.Cause, StartedAt: row.StartedAt.UTC(), Saving: row.Saving,
		}
		if row.Tokens != nil {
			sessions[i].Usage = &api.Usage{Tokens: *row.Tokens, Cost: row.Cost}
		}
		if row.EndedAt != nil {
			sessions[i].EndedAt = row.EndedAt.UTC()
		}
	}
	// The rows were read later, so they may show that the queued session has started.
	overtaken := len(rows) > task.Epoch || len(rows) > 0 && sessions[len(rows)-1].State == api.StateRunning
	if task.Queued() && !overtaken {
		sessions = append(sessions, api.Session{ID: item.SessionID(id, task.Epoch+1), State: api.StateQueued, Epoch: task.Epoch + 1})
	}
	return api.Sessions{Sessions: sessions}, nil
}
