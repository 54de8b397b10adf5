package schedule

import (
	"context"
	"net/http"
	"time"

	"github.com/riverqueue/river"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/jobs"
	"github.com/intray/intray/server/ledger"
)

const maxMissed = 20_000 // counted one by one; two weeks of minutes

// Turn is the job that fires a schedule once. A change to the schedule's times leaves it with nothing to do.
type Turn struct {
	jobs.Tenant
	Schedule string `json:"schedule"`
	ID       string `json:"id"`
}

// Kind names the job.
func (Turn) Kind() string { return "schedule" }

// wind sets a schedule's next time.
func (s *Service) wind(b *ledger.Batch, schedule *state, due time.Time) {
	schedule.due, schedule.turn = due, b.NewID()
	s.Jobs.Queue(b, Turn{jobs.Tenant{WorkspaceID: b.WorkspaceID}, schedule.Name, schedule.turn}, &river.InsertOpts{ScheduledAt: due})
}

// Fire works a Turn. The run, the log and the next Turn are one write, so a job that runs twice fires once.
func (s *Service) Fire(ctx context.Context, job *river.Job[Turn]) error {
	r := run{name: job.Args.Schedule}
	early, err := ledger.Do(ctx, s.Ledger, ledger.Server(job.Args.WorkspaceID), ledger.Command[time.Duration]{
		Prepare: r.prepare,
		Decide: func(b *ledger.Batch) (time.Duration, error) {
			switch {
			case r.turn != job.Args.ID:
				return 0, nil
			case r.due.After(b.Now): // this machine's clock is ahead of the database's
				return r.due.Sub(b.Now), nil
			}
			due, next := r.skipMissed(b.Now)
			if _, err := r.start(b); api.StatusOf(err) != 0 {
				r.record(api.Firing{At: due, Skipped: 1, Reason: err.Error()})
			} else if err != nil {
				return 0, err
			}
			s.wind(b, r.state, next)
			store(b, *r.state)
			return 0, nil
		},
	})
	switch {
	case api.StatusOf(err) == http.StatusNotFound: // the workspace has been purged
		return nil
	case early > 0:
		return river.JobSnooze(early)
	}
	return err
}

// skipMissed logs all but the last of the times that have passed. It gives that last one, and the first to come.
func (s *state) skipMissed(now time.Time) (due, next time.Time) {
	missed := api.Firing{Reason: "No server was running. One run made up for them."}
	for due, next = s.due, s.clock.next(s.due); !next.After(now); due, next = next, s.clock.next(next) {
		if missed.At, missed.Skipped = due, missed.Skipped+1; missed.Skipped == maxMissed {
			next = now
		}
	}
	if missed.Skipped > 0 {
		s.record(missed)
	}
	return due, next
}
