// Package retention gives an end to what grows outside the ledger.
package retention

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/db/opsdb"
	"github.com/intray/intray/server/jobs"
	"github.com/intray/intray/server/ledger"
)

// Days is how long each thing is kept. Zero is for ever.
//
// For what belongs to a task, the days count from its last change, and only once
// it is done and so is all that it is part of or holds up.
type Days struct {
	Logs        int
	Checkpoints int // with their diffs
	Mentions    int // that were never read
	Payloads    int // of inbound webhooks
	Deliveries  int // of notifications and outbound webhooks
}

// Service is the retention feature.
type Service struct {
	Pool *pgxpool.Pool
	Keep Days
}

// Sweep deletes what is due, or as much of it as one job has time for. Any number of replicas may sweep at once.
func (s *Service) Sweep(ctx context.Context) error {
	q := opsdb.New(s.Pool)
	logs := func(ctx context.Context, days int) (int64, error) {
		return q.LogExpire(ctx, days, fmt.Sprintf("[This log has expired. The server keeps logs for %d days after a task is done.]", days))
	}
	return jobs.InSteps(ctx,
		after(s.Keep.Logs, logs),
		after(s.Keep.Checkpoints, q.CheckpointExpire),
		func(ctx context.Context) (int64, error) { return q.MarkDeleteOld(ctx, s.Keep.Mentions) },
		after(s.Keep.Payloads, q.PayloadExpire),
		after(s.Keep.Deliveries, q.DeliveryDeleteOld),
		q.CheckpointDeleteLoose,
		func(ctx context.Context) (int64, error) { return q.ReplyDeleteOld(ctx, ledger.KeepReplies.Seconds()) },
	)
}

func after(days int, expire func(context.Context, int) (int64, error)) jobs.Step {
	return func(ctx context.Context) (int64, error) {
		if days == 0 {
			return 0, nil
		}
		return expire(ctx, days)
	}
}
