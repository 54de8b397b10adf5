package queue

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/db/queuedb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/checkpoint"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/roster"
	"github.com/intray/intray/server/stream"
)

// The ways in which one try at a claim comes to nothing. As refusals, they are not kept for replay.
var (
	errNoWork    = api.Refuse(http.StatusNoContent, "Nothing is queued for this worker.")
	errOutdated  = api.Refuse(http.StatusNoContent, "This worker is shutting down, or has other runtimes now.")
	errCapped    = api.Conflict("The task has reached a cap.")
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
	c := &claimant{Service: s, who: who, runtimes: in.Runtimes, lands: in.Lands, secret: auth.NewToken(auth.KindSession).Secret}
	err := s.Hub.Await(ctx, who, stream.TopicQueue, time.Duration(in.Wait)*time.Second, c.try)
	if errors.Is(err, errSpent) || errors.Is(err, errOutdated) {
		return nil, nil
	}
	if err != nil || c.got.task == nil {
		return nil, err
	}
	claim, err := c.handOver(ctx)
	if errors.Is(err, vault.ErrWrongKey) {
		return nil, c.abandon(ctx, "The server can't open this task's secrets. Tell the operator that "+vault.ErrWrongKey.Error()+". Then reply to run it.")
	}
	return claim, err
}

// claimed is a claim's outcome. Only the session's id is kept for replay.
type claimed struct {
	Session string `json:"session"`
	task    *item.Item
}

// claimant is a worker's claim as a command.
type claimant struct {
	*Service
	who      auth.Principal
	runtimes []string
	lands    bool
	secret   string // of the session's token

	first, fleet    roster.Roster // at the first look, and the last
	chosen, runtime string
	lookAgain       time.Duration
	got             claimed
}

func (c *claimant) try(ctx context.Context) (done bool, again time.Duration, err error) {
	if c.first.Now.IsZero() {
		if idle, err := c.idle(ctx); idle || err != nil {
			return false, onlineFor, err
		}
	}
	if !c.vouched() {
		if err := c.touch(ctx, c.who, c.runtimes); err != nil {
			return true, 0, err
		}
	}
	for {
		c.got, err = ledger.Do(ctx, c.Ledger, c.who, ledger.Command[claimed]{Prepare: c.choose, Decide: c.take, Replay: c.takeAgain})
		switch {
		case errors.Is(err, errNoWork):
			return false, c.lookAgain, nil
		case errors.Is(err, errCapped):
			if err := c.halt(ctx, c.who.WorkspaceID, c.fleet.Caps.Task, c.chosen); err != nil {
				return true, 0, err
			}
		case !errors.Is(err, errOvertaken):
			return true, 0, err
		}
	}
}

func (c *claimant) take(b *ledger.Batch) (claimed, error) {
	if b.Changed(c.chosen) {
		return claimed{}, errOvertaken
	}
	err := b.Claim(c.chosen, item.Holder{Worker: access.Actor(c.who), Shared: c.who.Shared, Runtime: c.runtime, TokenHash: auth.Hash(c.secret)})
	if err != nil {
		return claimed{}, err
	}
	countSession(b)
	task := b.Items[c.chosen]
	return claimed{Session: item.SessionID(task.ID, task.Epoch), task: task}, nil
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
	// A worker that has sent a heartbeat got its reply. This is a late copy, and a new token would cut its agent off.
	if b.LastRun(session.task, session.epoch) == "" { // one that this batch has started has no record yet
		if row, err := session.find(ctx, b.DB, b.WorkspaceID); err != nil || row.Heard {
			return first, cmp.Or(err, error(errSpent))
		}
	}
	b.Effect(func(ctx context.Context) error {
		return queuedb.New(b.DB).SessionRotate(ctx, auth.Hash(c.secret), b.WorkspaceID, session.task, session.epoch)
	})
	var err error
	c.fleet, err = c.Rosters.Get(ctx, b.DB, b.WorkspaceID)
	return first, err
}

// handOver gives the worker all that it needs for the session.
func (c *claimant) handOver(ctx context.Context) (*api.Claim, error) {
	task := c.got.task
	claim := &api.Claim{
		ID: c.got.Session, Item: task.View(), Epoch: task.Epoch, Token: c.secret,
		Runtime: task.Session.Runtime, LeaseMS: c.Lease.Milliseconds(), Rests: c.fleet.Rests(c.worker()),
	}
	var err error
	if claim.Brief, claim.Project, err = c.brief(ctx, c.who, task); err != nil {
		return nil, err
	}
	if claim.Consent, claim.CatchUp = c.worker().Consent(task.Project), task.Behind(); task.Merge != nil {
		claim.Token = ""
		c.wake(ctx, c.who.WorkspaceID, stream.TopicErrands) // a watcher must not turn off the auto-merge that this will ask for
	}
	if claim.Kit, err = c.kit(ctx, task); err != nil {
		return nil, err
	}
	if err := c.credit(ctx, claim, task); err != nil || task.Epoch == 1 {
		return claim, err
	}
	stored, err := checkpoint.Latest(ctx, c.Pool, c.who.WorkspaceID, task.ID)
	if stored != nil {
		claim.Checkpoint = &stored.Checkpoint
	}
	return claim, err
}

// abandon stops the session that was claimed, which no worker will hear of.
func (c *claimant) abandon(ctx context.Context, cause string) error {
	e := &ending{session: parseSession(c.got.Session), who: c.who, in: api.Finish{Outcome: api.StateStopped, Result: cause}}
	_, err := ledger.Do(ctx, c.Ledger, c.who, ledger.Command[api.State]{Items: []string{e.task}, Repeatable: true, Prepare: e.prepare, Decide: e.decide})
	return err
}

// kit costs a query only in a workspace that has granted something. A merge runs no agent, so gets none.
func (c *claimant) kit(ctx context.Context, task *item.Item) (*api.Kit, error) {
	if !c.fleet.Equipped || task.Merge != nil {
		return nil, nil
	}
	kit, err := c.Equip(ctx, c.who, task)
	if kit == nil {
		return nil, err
	}
	given := c.worker().Consents
	for _, connector := range kit.Connectors {
		if consent := connector.Consent(); slices.Contains(given, consent) {
			kit.Consents = append(kit.Consents, consent.Digest)
		}
	}
	return kit, nil
}
