package ledger

import (
	"context"
	"slices"

	"github.com/intray/intray/db"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// Batch is one transaction, as its commands see it.
type Batch struct {
	*item.Board
	WorkspaceID string
	// DB is the transaction. Prepare reads through it, and effects write.
	DB *db.Pipeline
	// Commands is how many commands share the batch.
	Commands int
	// Mentions is whom the commands have named in threads, for watchers.
	Mentions []Mention

	watched  bool
	stored   map[string]*item.Item // each item as it was loaded; nil if there is none
	followed map[string]bool       // items whose relations have been loaded
	wanted   []string
	effects  []func(context.Context) error
	memos    map[string]any
}

// Mention is a person's naming of others in an item's thread.
type Mention struct {
	Item, By string
	People   []string
}

// Want has items loaded before Decide, in one query with those of other commands.
func (b *Batch) Want(ids ...string) { b.wanted = append(b.wanted, ids...) }

// Load puts items on the board now, with all that is related to them and the neighbours of those.
func (b *Batch) Load(ctx context.Context, ids ...string) error {
	var neighbours []string
	for len(ids)+len(neighbours) > 0 {
		if err := b.read(ctx, slices.Concat(ids, neighbours)); err != nil {
			return err
		}
		named := ids
		ids, neighbours = nil, nil
		for _, id := range named {
			if it := b.Items[id]; it != nil && !b.followed[id] {
				b.followed[id] = true
				ids, neighbours = append(ids, it.Related()...), append(neighbours, it.Neighbours()...)
			}
		}
	}
	return nil
}

// unread gives those of the items that have not been looked for, which the caller must now do.
func (b *Batch) unread(ids []string) (unread []string) {
	for _, id := range ids {
		if _, read := b.stored[id]; !read && b.Items[id] == nil && api.IsID(id) {
			b.stored[id] = nil
			unread = append(unread, id)
		}
	}
	return unread
}

func (b *Batch) read(ctx context.Context, ids []string) error {
	unread := b.unread(ids)
	if unread == nil {
		return nil
	}
	items, err := load(ctx, b.DB, b.WorkspaceID, unread)
	for _, it := range items {
		b.stored[it.ID], b.Items[it.ID] = it, it
	}
	return err
}

// Changed reports whether an earlier command of this batch has changed an item.
func (b *Batch) Changed(id string) bool { return b.Items[id] != b.stored[id] }

// LastRun gives the state in which earlier commands of this batch have left a session, if they have touched it.
func (b *Batch) LastRun(task string, epoch int) api.State {
	for _, run := range slices.Backward(b.Runs) {
		if run.Item == task && run.Epoch == epoch {
			return run.State
		}
	}
	return ""
}

// Effect registers SQL to run after the items are written, in the same transaction.
func (b *Batch) Effect(write func(context.Context) error) { b.effects = append(b.effects, write) }

// Memo gives the batch's value for a key, reading it for the first command that asks.
func Memo[T any](b *Batch, key string, read func() (T, error)) (T, error) {
	if value, ok := b.memos[key].(T); ok {
		return value, nil
	}
	value, err := read()
	if err == nil {
		b.memos[key] = value
	}
	return value, err
}
