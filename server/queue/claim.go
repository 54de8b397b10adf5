package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/queuedb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/stream"
)

// The ways in which one try at a claim comes to nothing. As refusals, they are not kept for replay.
var (
	errNoWork    = api.Refuse(http.StatusNoContent, "Nothing is queued for this worker.")
	errOvertaken = api.Conflict("The task changed while it was being claimed.")
	errSpent     = api.Conflict("The session that this Idempotency-Key claimed is over.")
)

// Claim gives the worker the first queued session that it may run, waiting for
// one if asked to. It gives nil if there is none.
func (s *Service) Claim(ctx context.Context, who auth.Principal, in api.ClaimRequest) (*api.Claim, error) {
	if err := access.Check(who, access.Work); err != nil {
		return nil, err
	}
	if in.Runtimes == nil {
		in.Runtimes = []string{api.RuntimeClaude}
	}
	for i := range in.Runtimes {
		if err := item.CheckRuntime(&in.Runtimes[i]); err != nil {
			return nil, err
		}
	}
	c := &claimant{who: who, runtimes: in.Runtimes, secret: auth.NewToken(auth.KindSession).Secret}
	var got claimed
	err := s.Hub.Await(ctx, who, stream.TopicQueue, time.Duration(in.Wait)*time.Second, func(ctx context.Context) (bool, time.Duration, error) {
		err := s.touch(ctx, who, in.Runtimes)
		for try := err == nil; try; try = errors.Is(err, errOvertaken) {
			got, err = ledger.Do(ctx, s.Ledger, who, ledger.Command[claimed]{Prepare: c.choose, Decide: c.take, Replay: c.takeAgain})
		}
		if errors.Is(err, errNoWork) {
			return false, c.lookAgain, nil
		}
		return true, 0, err
	})
	if errors.Is(err, errSpent) {
		return nil, nil
	}
	if err != nil || got.task == nil {
		return nil, err
	}
	claim := &api.Claim{
		ID: got.Session, Item: got.task.View(), Epoch: got.task.Epoch, Token: c.secret,
		Runtime: got.task.Session.Runtime, LeaseMS: s.Lease.Milliseconds(),
	}
	claim.Brief, claim.Project, err = s.brief(ctx, who, got.task)
	return claim, err
}

// claimed is a claim's outcome. Only the session's id is kept for replay.
type claimed struct {
	Session string `json:"session"`
	task    *item.Item
}

// claimant is a worker's claim as a command.
type claimant struct {
	who      auth.Principal
	runtimes []string
	secret   string // of the session's token

	chosen    queuedb.QueueHeadRow
	lookAgain time.Duration
}

// choose reserves the first task of the queue that no other claim in the batch has.
func (c *claimant) choose(ctx context.Context, b *ledger.Batch) error {
	params := queuedb.QueueHeadParams{WorkspaceID: b.WorkspaceID, Now: b.Now, Shared: c.who.Shared, Runtimes: takes(c.runtimes), Most: b.Commands}
	if !c.who.Shared {
		params.Host = c.who.PersonID
	}
	head, err := ledger.Memo(b, fmt.Sprint("queue ", params.Host, params.Runtimes), func() ([]queuedb.QueueHeadRow, error) {
		return queuedb.New(b.DB).QueueHead(ctx, params)
	})
	if err != nil {
		return fmt.Errorf("read the queue: %w", err)
	}
	reserved, _ := ledger.Memo(b, "reserved", func() (map[string]bool, error) { return map[string]bool{}, nil })
	for _, c.chosen = range head {
		if !reserved[c.chosen.ID] {
			reserved[c.chosen.ID] = true
			b.Want(c.chosen.ID)
			return nil
		}
	}

	due, err := ledger.Memo(b, "next due", func() ([]time.Time, error) { return queuedb.New(b.DB).QueueNextDue(ctx, b.WorkspaceID, b.Now) })
	if err != nil {
		return fmt.Errorf("read when a session is due: %w", err)
	}
	c.lookAgain = touchEvery
	if len(due) > 0 {
		c.lookAgain = min(c.lookAgain, due[0].Sub(b.Now))
	}
	return errNoWork
}

func (c *claimant) take(b *ledger.Batch) (claimed, error) {
	id, runtime := c.chosen.ID, c.chosen.IRuntime
	if b.Changed(id) {
		return claimed{}, errOvertaken
	}
	if runtime == api.RuntimeAuto {
		runtime = cmp.Or(firstAgent(c.runtimes), runtime)
	}
	err := b.Claim(id, item.Holder{Worker: access.Actor(c.who), Shared: c.who.Shared, Runtime: runtime, TokenHash: auth.Hash(c.secret)})
	task := b.Items[id]
	return claimed{Session: item.SessionID(id, task.Epoch), task: task}, err
}

// takeAgain serves a worker that never got the reply to its claim: the same session, with a new token.
func (c *claimant) takeAgain(ctx context.Context, b *ledger.Batch, first claimed) (claimed, error) {
	session := parseSession(first.Session)
	if err := b.Load(ctx, session.task); err != nil {
		return first, err
	}
	if first.task = b.Items[session.task]; !first.task.Running(session.epoch) {
		return first, errSpent
	}
	b.Effect(func(ctx context.Context) error {
		return queuedb.New(b.DB).SessionRotate(ctx, auth.Hash(c.secret), b.WorkspaceID, session.task, session.epoch)
	})
	return first, nil
}

// takes lists the runtimes of the tasks that a worker can run: its own, and auto if it has an agent CLI.
func takes(runtimes []string) []string {
	if firstAgent(runtimes) == "" {
		return runtimes
	}
	return append(slices.Clone(runtimes), api.RuntimeAuto)
}

func firstAgent(runtimes []string) string {
	for _, agent := range api.AgentRuntimes() {
		if slices.Contains(runtimes, agent) {
			return agent
		}
	}
	return ""
}
