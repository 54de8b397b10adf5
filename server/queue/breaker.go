package queue

import (
	"context"
	"fmt"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/db/queuedb"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/roster"
)

// A storm is this many sessions in a row that fail at start-up, on enough tasks
// that the tasks can't be the cause.
const stormSessions, stormTasks = 5, 3

// checkStorm follows a failure. In a storm, it keeps the runtime's tasks from
// the worker, which would otherwise use up the attempts of every one.
func (s *Service) checkStorm(ctx context.Context, who auth.Principal, runtime, cause string) error {
	fleet, err := s.Rosters.Get(ctx, s.Pool, who.WorkspaceID)
	if worker, _ := fleet.Worker(who.ID); !worker.Reports {
		return err
	}
	verdicts, err := queuedb.New(s.Pool).SessionListVerdicts(ctx, who.WorkspaceID, who.ID, runtime)
	if err != nil {
		return fmt.Errorf("read a worker's latest sessions: %w", err)
	}
	sessions, tasks := 0, map[string]bool{}
	for ; sessions < len(verdicts) && verdicts[sessions].AtStart; sessions++ {
		tasks[verdicts[sessions].ItemID] = true
	}
	if sessions < stormSessions || len(tasks) < stormTasks {
		return nil
	}
	hold := roster.Hold{Kind: roster.Breaker, Subject: roster.Pair(runtime, who.ID), Detail: roster.Words(cause)}
	return s.Change(ctx, who, func(ctx context.Context, b *ledger.Batch) error {
		return hold.Put(ctx, fleetdb.New(b.DB), b.WorkspaceID)
	})
}
