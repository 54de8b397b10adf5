package queue

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/queuedb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

// maxNews bounds the answers in one reply; the next heartbeat brings the rest.
const maxNews = 10

// Heartbeat renews a session's lease and waits for answers, a stop or a
// release. The renewal is one update outside the ledger.
func (s *Service) Heartbeat(ctx context.Context, who auth.Principal, id string, in api.Heartbeat) (api.News, error) {
	news := api.News{Answers: []api.Answer{}}
	if err := access.Check(who, access.Work); err != nil {
		return news, err
	}
	session := parseSession(id)
	if err := s.report(ctx, who, session, in); err != nil {
		return news, err
	}
	var fresh []string
	// Half a lease at most, so that a worker which waits in full still renews in time.
	wait := min(time.Duration(in.Wait)*time.Second, s.Lease/2)
	err := s.Hub.Await(ctx, who, session.task, wait, func(ctx context.Context) (bool, time.Duration, error) {
		task, now, err := ledger.State(ctx, s.Pool, who.WorkspaceID, session.task)
		if err != nil {
			return false, 0, err
		}
		if !task.Running(session.epoch) {
			state, err := session.state(ctx, s.Pool, who)
			if news.Stop = state == api.StateStopped; err == nil && !news.Stop {
				err = fenced(state)
			}
			return true, 0, err
		}
		var held time.Duration
		fresh, held = unsent(task, now, in.Seen)
		fleet, err := s.Rosters.Get(ctx, s.Pool, who.WorkspaceID)
		news.Release = fleet.Release(who.ID, task.Briefed().Project)
		return fresh != nil || news.Release != "", held, err
	})
	if err != nil {
		return news, err
	}
	answers, err := ledger.Answers(ctx, s.Pool, who.WorkspaceID, fresh)
	for _, answer := range answers {
		news.Answers = append(news.Answers, answer.Answer)
	}
	return news, err
}

// report renews the lease, or takes a lost session back, and records what was delivered and used.
func (s *Service) report(ctx context.Context, who auth.Principal, session session, in api.Heartbeat) error {
	metered, err := queuedb.New(s.Pool).SessionRenew(ctx, queuedb.SessionRenewParams{
		WorkspaceID: who.WorkspaceID, ItemID: session.task, Epoch: session.epoch, WorkerID: who.ID, LeaseMs: s.Lease.Milliseconds(),
	})
	if err != nil {
		return fmt.Errorf("renew a lease: %w", err)
	}
	renewed := len(metered) > 0
	if !renewed {
		if _, err := session.state(ctx, s.Pool, who); err != nil {
			return err
		}
	}
	retake := !renewed && in.Retake
	if retake || len(in.Delivered) > 0 {
		_, err = ledger.Do(ctx, s.Ledger, who, ledger.Command[struct{}]{
			Items:      []string{session.task},
			Repeatable: true,
			Decide: func(b *ledger.Batch) (struct{}, error) {
				if retake {
					b.Retake(access.Actor(who), session.task, session.epoch)
				}
				task := b.Items[session.task]
				if !task.Running(session.epoch) {
					return struct{}{}, nil
				}
				return struct{}{}, b.Deliver(session.actor(task), func(id string) bool { return slices.Contains(in.Delivered, id) })
			},
		})
		if err != nil {
			return err
		}
	}
	if used := in.Usage; used != nil && (!renewed || used.Tokens > metered[0].Tokens || used.Cost != nil && *used.Cost > metered[0].Cost) {
		if err := session.meter(ctx, s.Pool, who, *used); err != nil {
			return err
		}
		s.Announce(who.WorkspaceID, session.task)
	}
	if err := s.guard(ctx, who.WorkspaceID, session.task); err != nil {
		return err
	}
	return s.touch(ctx, who, nil)
}

// unsent lists the answers that a session's worker has not had, and says how long the next is still held.
func unsent(task *item.Item, now time.Time, seen []string) (answers []string, held time.Duration) {
	ready := task.Deliverable(now)
	for _, pending := range ready {
		if pending.Epoch != task.Epoch && !slices.Contains(seen, pending.Answer) && len(answers) < maxNews {
			answers = append(answers, pending.Answer)
		}
	}
	if len(ready) < len(task.Pending) {
		held = task.Pending[len(ready)].Due.Sub(now)
	}
	return answers, held
}
