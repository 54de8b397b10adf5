package queue

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/intray/intray/db/queuedb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/roster"
)

// holderPoll is how often a claim looks at tasks that are waiting for another worker.
const holderPoll = 2 * time.Second

// Line stands for all the queued tasks that ask the same of a worker.
type Line struct {
	roster.Need
	sample string // one of them
	rank   int    // their project's
}

func (l Line) merges() bool { return l.Runtime == api.RuntimeMerge }

// Queue is a workspace's queued tasks and its fleet, read together.
type Queue struct {
	Lines []Line
	Fleet roster.Roster

	sessionsToday int64
}

// Read gives the queue, in a time that grows with its lines and not with its tasks.
func (s *Service) Read(ctx context.Context, conn queuedb.DBTX, workspaceID string, now time.Time) (q Queue, err error) {
	rows, err := queuedb.New(conn).QueueLines(ctx, roster.Midnight(now), workspaceID)
	if err != nil {
		return q, fmt.Errorf("read the queue: %w", err)
	}
	if len(rows) == 0 {
		q.Fleet, err = s.Rosters.Get(ctx, conn, workspaceID)
		return q, err
	}
	for _, row := range rows {
		q.Lines = append(q.Lines, Line{sample: row.ID, rank: row.Rank, Need: roster.Need{
			Project: roster.ProjectOf(api.Project{
				Slug: row.Project, Repo: row.Repo, Runtime: row.ProjectRuntime, Labels: row.ProjectLabels, Setup: row.Setup, Check: row.Check, Preview: row.Preview,
			}),
			Host: row.Host, Runtime: row.Runtime, Labels: row.Labels, LastWorker: row.LastWorker, Agent: row.Agent,
		}})
	}
	q.sessionsToday = rows[0].SessionsToday
	q.Fleet, err = s.Rosters.At(ctx, conn, workspaceID, rows[0].Version, now)
	return q, err
}

// worker is the claimant as the fleet knows it, with the runtimes that this claim names.
func (c *claimant) worker() roster.Worker {
	w, _ := c.fleet.Worker(c.who.ID)
	w.ID, w.Owner, w.Shared, w.Runtimes = c.who.ID, c.who.PersonID, c.who.Shared, c.runtimes
	w.Status.Lands = c.lands
	return w
}

// choose reserves the first task that the worker can take, and that no other claim in the batch has.
func (c *claimant) choose(ctx context.Context, b *ledger.Batch) error {
	queue, err := ledger.Memo(b, "queue", func() (Queue, error) { return c.Read(ctx, b.DB, b.WorkspaceID, b.Now) })
	if err != nil {
		return err
	}
	c.fleet, c.lookAgain = queue.Fleet, queue.Fleet.NextEnd(touchEvery)
	if c.first.Now.IsZero() {
		c.first = c.fleet
	}
	if c.outdated() {
		return errOutdated
	}
	var busy map[string]bool
	if c.lands && slices.ContainsFunc(queue.Lines, Line.merges) {
		if busy, err = merging(ctx, b); err != nil {
			return err
		}
	}
	params, runtimes := c.serves(b, queue.Lines, busy)
	if len(runtimes) == 0 {
		return errNoWork
	}
	reserved, _ := ledger.Memo(b, "reserved", func() (map[string]bool, error) { return map[string]bool{}, nil })
	if most := c.fleet.Caps.Day.Sessions; most > 0 && queue.sessionsToday+int64(len(reserved)) >= most {
		c.Announce(b.WorkspaceID, "")
		return errNoWork
	}
	head, err := ledger.Memo(b, fmt.Sprint("head ", params), func() ([]queuedb.QueueHeadRow, error) { return queuedb.New(b.DB).QueueHead(ctx, params) })
	if err != nil {
		return fmt.Errorf("read the head of the queue: %w", err)
	}
	for _, task := range head {
		if reserved[task.ID] {
			continue
		}
		reserved[task.ID], c.chosen, c.runtime = true, task.ID, runtimes[task.Sample]
		if b.Want(task.ID); c.runtime == api.RuntimeMerge {
			busy[queue.Lines[slices.IndexFunc(queue.Lines, func(l Line) bool { return l.sample == task.Sample })].Project.Slug] = true
		}
		if task.Ran {
			return c.checkCaps(ctx, b)
		}
		return nil
	}
	return c.awaitDue(ctx, b)
}

// serves picks the lines that the worker can take from, and its runtime for each.
// Merges and its own follow-ups come first, and those of others only once their wait is over.
// A project in which a merge is under way is busy.
func (c *claimant) serves(b *ledger.Batch, lines []Line, busy map[string]bool) (queuedb.QueueHeadParams, map[string]string) {
	p := queuedb.QueueHeadParams{WorkspaceID: b.WorkspaceID, Now: b.Now, Most: b.Commands}
	w, runtimes := c.worker(), map[string]string{}
	for _, line := range lines {
		runtime, obstacle := c.fleet.Fit(w, line.Need)
		if obstacle != nil {
			continue
		}
		if line.merges() && busy[line.Project.Slug] {
			c.lookAgain = min(c.lookAgain, holderPoll)
			continue
		}
		holder, held := c.fleet.Holder(line.Need)
		queuedBy := b.Now
		if held && holder.ID != w.ID {
			queuedBy, c.lookAgain = b.Now.Add(-roster.FollowUpWait), min(c.lookAgain, holderPoll)
		}
		runtimes[line.sample] = runtime
		p.Sample, p.Rank = append(p.Sample, line.sample), append(p.Rank, line.rank)
		p.First, p.QueuedBy = append(p.First, line.merges() || held && holder.ID == w.ID), append(p.QueuedBy, queuedBy)
	}
	return p, runtimes
}

// awaitDue has the claim look again when a retry or a held answer is due.
func (c *claimant) awaitDue(ctx context.Context, b *ledger.Batch) error {
	due, err := ledger.Memo(b, "next due", func() ([]time.Time, error) { return queuedb.New(b.DB).QueueNextDue(ctx, b.WorkspaceID, b.Now) })
	if err != nil {
		return fmt.Errorf("read when a session is due: %w", err)
	}
	if len(due) > 0 {
		c.lookAgain = min(c.lookAgain, due[0].Sub(b.Now))
	}
	return errNoWork
}
