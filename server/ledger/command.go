package ledger

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/intray/intray/auth"
)

// Command is a write, as its feature describes it. Its functions may run more
// than once, so they change nothing but the Batch and their own variables.
//
// A function refuses the command by returning an *api.Problem. Any other error
// fails the transaction.
type Command[Reply any] struct {
	// Items names the items to load. All that is related to them is loaded too.
	Items []string
	// Size is the bytes of text that the command carries.
	Size int
	// Prepare, if set, reads whatever else Decide needs. It sees the workspace as
	// it was before the batch.
	Prepare func(context.Context, *Batch) error
	// Decide applies the rules and registers effects, with no I/O. It sees what
	// the commands before it did, and changes nothing if it refuses.
	Decide func(*Batch) (Reply, error)
	// Replay, if set, takes the place of Decide for a request that is repeated
	// under its Idempotency-Key. It is given the first reply's JSON form, which
	// must hold no secret, and can rotate one.
	Replay func(context.Context, *Batch, Reply) (Reply, error)
	// Repeatable marks a command that is harmless to repeat, so keeps no reply.
	Repeatable bool
}

// job is a Command in the ledger's hands.
type job struct {
	ctx     context.Context // the caller's
	items   []string
	size    int
	key     *requestKey
	prepare func(context.Context, *Batch) error
	decide  func(*Batch) error
	reply   func() ([]byte, error)
	replay  func(context.Context, *Batch, []byte) error

	err  error
	done chan struct{}
}

// Do runs a command for a principal, and returns once it is durable. If ctx
// ends first, or the database fails, the command may or may not have happened.
func Do[Reply any](ctx context.Context, l *Ledger, who auth.Principal, cmd Command[Reply]) (Reply, error) {
	var reply, none Reply
	j := &job{ctx: ctx, items: cmd.Items, size: cmd.Size, prepare: cmd.Prepare, done: make(chan struct{})}
	j.decide = func(b *Batch) (err error) {
		reply, err = cmd.Decide(b)
		return err
	}
	if j.key = keyOf(ctx, who); cmd.Repeatable {
		j.key = nil
	}
	j.reply = func() ([]byte, error) { return json.Marshal(reply) }
	j.replay = func(ctx context.Context, b *Batch, stored []byte) (err error) {
		reply = none
		if err := json.Unmarshal(stored, &reply); err != nil {
			return fmt.Errorf("decode a kept reply: %w", err)
		}
		if cmd.Replay != nil {
			reply, err = cmd.Replay(ctx, b, reply)
		}
		return err
	}
	if err := l.submit(who.WorkspaceID, j); err != nil {
		return none, err
	}
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case <-j.done:
	}
	if j.err != nil {
		return none, j.err
	}
	return reply, nil
}

// Server is the principal of what the server does by itself in a workspace.
func Server(workspaceID string) auth.Principal {
	return auth.Principal{Member: auth.Member{WorkspaceID: workspaceID}}
}
