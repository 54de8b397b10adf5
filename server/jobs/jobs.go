// Package jobs runs timed and retried work on River. A job is queued in the
// transaction of its cause, and runs at least once, on any replica.
package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/intray/intray/server/ledger"
)

const (
	slots       = 32 // jobs at once in each queue of a replica
	jobTimeout  = time.Minute
	rescueAfter = 2 * jobTimeout // the job of a replica that died runs again after this long
	keepEnded   = time.Hour
	restartWait = time.Second
)

// Outbound is the queue of jobs that wait on other servers, so that a slow one holds up nothing else.
const Outbound = "outbound"

// Tenant is embedded in the arguments of every job that is queued, so that purging a workspace finds its jobs.
type Tenant struct {
	WorkspaceID string `json:"workspace_id"`
}

func (Tenant) tenant() {} //nolint:unused // it makes an Args of what embeds a Tenant

// Args is the arguments of a workspace's job.
type Args interface {
	river.JobArgs
	tenant()
}

// Service queues and runs jobs. Features register with it before any job is queued.
type Service struct {
	config river.Config
	client func() (*river.Client[pgx.Tx], error)
}

// New makes a Service that knows no job yet.
func New(pool *pgxpool.Pool, log *slog.Logger) *Service {
	s := &Service{config: river.Config{
		Logger: slog.New(troubles{log.Handler()}), Workers: river.NewWorkers(),
		Queues:     map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: slots}, Outbound: {MaxWorkers: slots}},
		JobTimeout: jobTimeout, RescueStuckJobsAfter: rescueAfter,
		CompletedJobRetentionPeriod: keepEnded, CancelledJobRetentionPeriod: keepEnded,
	}}
	s.client = sync.OnceValues(func() (*river.Client[pgx.Tx], error) { return river.NewClient(riverpgxv5.New(pool), &s.config) })
	return s
}

// Handle registers the worker of a kind of job. river.WorkFunc makes one of a function.
func Handle[T Args](s *Service, worker river.Worker[T]) { river.AddWorker(s.config.Workers, worker) }

// chore is a periodic job, which holds nothing but its name.
type chore struct{ name string }

func (c chore) Kind() string { return c.name }

// Every has one replica do some work at each interval, and soon after it takes the lead. A failure waits for the next time.
func (s *Service) Every(interval time.Duration, name string, work func(context.Context) error) {
	river.AddWorkerArgs(s.config.Workers, chore{name}, river.WorkFunc(func(ctx context.Context, _ *river.Job[chore]) error { return work(ctx) }))
	s.config.PeriodicJobs = append(s.config.PeriodicJobs, river.NewPeriodicJob(river.PeriodicInterval(interval),
		func() (river.JobArgs, *river.InsertOpts) { return chore{name}, &river.InsertOpts{MaxAttempts: 1} },
		&river.PeriodicJobOpts{RunOnStart: true}))
}

// Queue has a job committed with a batch. The options may be nil.
func (s *Service) Queue(b *ledger.Batch, args Args, options *river.InsertOpts) {
	waiting, _ := ledger.Memo(b, "jobs", func() (*[]river.InsertManyParams, error) {
		var all []river.InsertManyParams
		b.Effect(func(ctx context.Context) error {
			tx, err := b.DB.Tx(ctx)
			if err != nil {
				return err
			}
			return s.insert(ctx, tx, all)
		})
		return &all, nil
	})
	*waiting = append(*waiting, river.InsertManyParams{Args: args, InsertOpts: options})
}

func (s *Service) insert(ctx context.Context, tx pgx.Tx, jobs []river.InsertManyParams) error {
	client, err := s.client()
	if err == nil {
		_, err = client.InsertManyTx(ctx, tx, jobs)
	}
	if err != nil {
		return fmt.Errorf("queue a job: %w", err)
	}
	return nil
}

// Purge deletes a workspace's jobs.
func Purge(ctx context.Context, tx pgx.Tx, workspaceID string) error {
	_, err := tx.Exec(ctx, "DELETE FROM river_job WHERE args @> $1", Tenant{workspaceID})
	return err
}
