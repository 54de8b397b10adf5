package digest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/intray/intray/db/digestdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/when"
)

// Sweep makes the digests that are due. Any number of replicas may call it at once.
func (s *Service) Sweep(ctx context.Context) error {
	q := digestdb.New(s.Pool)
	first, err := firstDue(time.Now())
	if err != nil {
		return err
	}
	starting := q.DigestStart(ctx, usualTimes, usualZone, *first, "")
	due, err := q.DigestListDue(ctx)
	err = errors.Join(starting, err)
	for _, workspace := range due {
		if failure := s.make(ctx, workspace); failure != nil {
			err = errors.Join(err, fmt.Errorf("make the digest of %s: %w", workspace.Slug, failure))
		}
	}
	return err
}

// make reads the news outside the workspace's lock, since there may be much.
// If that has been overtaken once it has the lock, it leaves the rest to the next sweep.
func (s *Service) make(ctx context.Context, due digestdb.DigestListDueRow) error {
	last := due.Digest
	told := digestdb.DigestToldParams{
		WorkspaceID: last.WorkspaceID, FromSeq: last.ToldSeq, FromAt: last.ToldAt, ToldSeq: due.Seq, ToldAt: due.Now, ToldThatDay: 1,
	}
	previous, _, err := ledger.State(ctx, s.Pool, last.WorkspaceID, last.ItemID)
	if err != nil && !api.Final(err) {
		return err
	}
	if unread(previous) {
		told.ItemID, told.FromSeq, told.FromAt = last.ItemID, last.FromSeq, last.FromAt
	}
	news, reading := s.read(ctx, told)
	at, timing := next(last.Times, last.Zone, due.Now)
	zone, zoning := when.Zone(last.Zone)
	if err := errors.Join(reading, timing, zoning); err != nil {
		return err
	}
	if last.ToldAt.In(zone).Format(time.DateOnly) == due.Now.In(zone).Format(time.DateOnly) {
		told.ToldThatDay += last.ToldThatDay
	}
	title, body := news.title(), news.body(s.PublicURL, due.Slug)

	var current *digestdb.Digest // as the batch has left it
	_, err = ledger.Do(ctx, s.Ledger, ledger.Server(last.WorkspaceID), ledger.Command[struct{}]{
		Items: []string{last.ItemID},
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			current, err = ledger.Memo(b, "digest", func() (*digestdb.Digest, error) {
				row, err := digestdb.New(b.DB).DigestGet(ctx, b.WorkspaceID)
				return &row, err
			})
			return err
		},
		Decide: func(b *ledger.Batch) (none struct{}, err error) {
			if current.NextAt == nil || !current.NextAt.Equal(*last.NextAt) || unread(b.Items[last.ItemID]) != unread(previous) {
				return none, nil
			}
			q := digestdb.New(b.DB)
			if news.latest() > last.ToldSeq && told.ToldThatDay <= perDay {
				record := told
				if record.ItemID, err = write(b, told.ItemID, title, body); err != nil {
					return none, err
				}
				b.Effect(func(ctx context.Context) error { return q.DigestTold(ctx, record) })
			}
			current.NextAt = at
			b.Effect(func(ctx context.Context) error {
				return q.DigestSchedule(ctx, last.Times, last.Zone, at, b.WorkspaceID)
			})
			return none, nil
		},
	})
	return err
}

// unread reports whether a digest still waits, as it was written.
func unread(it *item.Item) bool { return it != nil && it.IsOpen() && !it.TitleHeld && !it.BodyHeld }

// write rewrites the digest with an id, or with none files a new one.
func write(b *ledger.Batch, id, title, body string) (string, error) {
	if id != "" {
		_, err := b.Patch(item.System, id, api.Patch{Title: &title, Body: &body})
		return id, err
	}
	in := api.NewItem{Kind: api.KindDigest, Priority: api.PriorityLow, Title: title, Body: body}
	if err := item.CheckNew(&in); err != nil {
		return "", err
	}
	filed, err := b.File(item.System, in)
	return filed.ID, err
}
