package ledger

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/ledgerdb"
	"github.com/intray/intray/server/api"
)

// KeepReplies is how long an Idempotency-Key is honoured.
const KeepReplies = 24 * time.Hour

// errBatchFull holds a job over for the next batch. A small request can have a large reply to keep.
var errBatchFull = api.Refuse(http.StatusServiceUnavailable, "The batch is full.")

// requestKey identifies a request that may be repeated.
type requestKey struct {
	key     []byte
	request []byte
}

type requestKeyName struct{}

// WithKey makes the command that is run under ctx happen at most once for a
// credential and key. The digest stands for what was asked.
func WithKey(ctx context.Context, key string, digest []byte) context.Context {
	return context.WithValue(ctx, requestKeyName{}, requestKey{[]byte(key), digest})
}

func keyOf(ctx context.Context, who auth.Principal) *requestKey {
	given, ok := ctx.Value(requestKeyName{}).(requestKey)
	if !ok {
		return nil
	}
	sum := sha256.Sum256(append([]byte(who.ID+"\n"), given.key...))
	return &requestKey{key: sum[:], request: given.request}
}

// Key gives the key under which a reply to the request of ctx is kept, or nil if it has none.
func Key(ctx context.Context, who auth.Principal) []byte {
	if key := keyOf(ctx, who); key != nil {
		return key.key
	}
	return nil
}

// replies holds the first reply for each of a batch's keys: kept earlier, or given in this batch.
type replies struct {
	first map[string]ledgerdb.ReplyLoadRow
	fresh ledgerdb.ReplyStoreParams
	size  int // of the fresh ones
}

func loadReplies(ctx context.Context, b *Batch, jobs []*job) (*replies, error) {
	r := &replies{first: map[string]ledgerdb.ReplyLoadRow{}}
	var keys [][]byte
	for _, j := range jobs {
		if j.key != nil {
			keys = append(keys, j.key.key)
		}
	}
	if keys == nil {
		return r, nil
	}
	rows, err := ledgerdb.New(b.DB).ReplyLoad(ctx, b.WorkspaceID, keys, b.Now.Add(-KeepReplies))
	if err != nil {
		return nil, fmt.Errorf("load kept replies: %w", err)
	}
	for _, row := range rows {
		r.first[string(row.Key)] = row
	}
	return r, nil
}

func (r *replies) has(j *job) bool {
	return j.key != nil && r.first[string(j.key.key)].Key != nil
}

// decide lets a job decide, unless its key has been seen. A refusal is not kept: it changed nothing.
func (r *replies) decide(ctx context.Context, b *Batch, j *job) error {
	if r.has(j) {
		first := r.first[string(j.key.key)]
		if !bytes.Equal(first.Request, j.key.request) {
			return api.Invalid("This Idempotency-Key was used for a different request. Use a new key for each request.")
		}
		return j.replay(ctx, b, first.Reply)
	}
	if r.size >= maxBatchBytes {
		return errBatchFull
	}
	if err := j.decide(b); err != nil || j.key == nil {
		return err
	}
	reply, err := j.reply()
	if err != nil {
		return fmt.Errorf("encode a reply: %w", err)
	}
	r.first[string(j.key.key)] = ledgerdb.ReplyLoadRow{Key: j.key.key, Request: j.key.request, Reply: reply}
	r.size += len(reply)
	r.fresh.Key = append(r.fresh.Key, j.key.key)
	r.fresh.Request = append(r.fresh.Request, j.key.request)
	r.fresh.Reply = append(r.fresh.Reply, reply)
	return nil
}

// store has the new replies committed with the batch.
func (r *replies) store(b *Batch) {
	if r.fresh.Key == nil {
		return
	}
	r.fresh.WorkspaceID, r.fresh.At = b.WorkspaceID, b.Now
	b.Effect(func(ctx context.Context) error { return ledgerdb.New(b.DB).ReplyStore(ctx, r.fresh) })
}
