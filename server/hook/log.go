package hook

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/hookdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/hook/source"
	"github.com/intray/intray/server/ledger"
)

const (
	logLength    = 200             // entries for each hook
	maxKept      = api.MaxText + 1 // bytes of each entry's body: one more than is shown, so that a cut gets its marker
	keepReceipts = 30 * 24 * time.Hour
)

// record completes a delivery's entry and has it committed with the batch.
func (d *delivery) record(b *ledger.Batch, entry *api.HookDelivery) {
	entry.ID, entry.At, entry.Event, entry.Size, entry.Replay = b.NewID(), b.Now, d.draft.Event, len(d.body), d.replay
	entry.Detail = strings.TrimSpace(d.draft.Caveat + " " + entry.Detail)
	q := hookdb.New(b.DB)
	row := hookdb.DeliveryInsertParams{
		WorkspaceID: b.WorkspaceID, HookID: d.hookID, ID: entry.ID, At: entry.At, Event: entry.Event, Outcome: string(entry.Outcome),
		Detail: entry.Detail, ItemID: entry.Item, Size: entry.Size, Replay: d.replay,
		Receipts: d.receipts, ContentType: d.contentType, Payload: d.body[:min(len(d.body), maxKept)],
	}
	d.hook.allowance.store(b, d.hookID)
	b.Effect(func(ctx context.Context) error {
		return cmp.Or(q.DeliveryInsert(ctx, row), q.DeliveryTrim(ctx, b.WorkspaceID, d.hookID, logLength))
	})
	if d.receipts == nil || entry.Item == "" || entry.Outcome == api.DeliveryDuplicate {
		return
	}
	for _, reached := range d.reached {
		*reached = entry.Item
	}
	b.Effect(func(ctx context.Context) error {
		return cmp.Or(
			q.ReceiptTrim(ctx, b.WorkspaceID, d.hookID, b.Now.Add(-keepReceipts)),
			q.ReceiptInsert(ctx, hookdb.ReceiptInsertParams{WorkspaceID: b.WorkspaceID, HookID: d.hookID, Receipts: d.receipts, ItemID: row.ItemID, At: b.Now}),
		)
	})
}

// MayInspect refuses the log to all but a hook's creator and admins: a payload holds more than its row shows.
func MayInspect(who auth.Principal, h api.Hook) error {
	if who.IsPerson() && who.PersonID == h.Creator {
		return nil
	}
	return access.Check(who, access.Oversee)
}

// Deliveries gives a hook's log.
func (s *Service) Deliveries(ctx context.Context, who auth.Principal, id string) (api.HookDeliveries, error) {
	if _, err := s.inspect(ctx, who, id); err != nil {
		return api.HookDeliveries{}, err
	}
	rows, err := hookdb.New(s.pool).DeliveryList(ctx, who.WorkspaceID, id)
	if err != nil {
		return api.HookDeliveries{}, fmt.Errorf("list the deliveries: %w", err)
	}
	entries := make([]api.HookDelivery, len(rows))
	for i, row := range rows {
		entries[i] = api.HookDelivery{
			ID: row.ID, At: row.At, Event: row.Event, Outcome: api.DeliveryOutcome(row.Outcome), Detail: row.Detail,
			Item: row.ItemID, Size: row.Size, Replay: row.Replay, Expired: row.Expired,
		}
	}
	return api.HookDeliveries{Deliveries: entries}, nil
}

// Delivery gives one entry with its payload.
func (s *Service) Delivery(ctx context.Context, who auth.Principal, id, deliveryID string) (api.HookDelivery, error) {
	_, row, err := s.logged(ctx, who, id, deliveryID)
	return api.HookDelivery{
		ID: row.ID, At: row.At, Event: row.Event, Outcome: api.DeliveryOutcome(row.Outcome), Detail: row.Detail,
		Item: row.ItemID, Size: row.Size, Replay: row.Replay, Payload: api.Clip(source.Decode(row.ContentType, row.Payload), api.MaxText),
	}, err
}

// Preview says what a hook would make of a logged delivery, after a patch that is not saved.
func (s *Service) Preview(ctx context.Context, who auth.Principal, id string, in api.HookPreview) (api.Draft, error) {
	h, row, err := s.logged(ctx, who, id, in.Delivery)
	if err != nil {
		return api.Draft{}, err
	}
	h.Hook = in.Apply(h.Hook)
	if err := check(&h.Hook); err != nil {
		return api.Draft{}, err
	}
	return h.redraft(row)
}

// Replay takes a logged delivery again, under the hook's present rules.
func (s *Service) Replay(ctx context.Context, who auth.Principal, id, deliveryID string) (api.HookDelivery, error) {
	h, row, err := s.logged(ctx, who, id, deliveryID)
	if err := cmp.Or(err, MayChange(who, h.Hook)); err != nil {
		return api.HookDelivery{}, err
	}
	d := &delivery{hookID: id, contentType: row.ContentType, body: row.Payload, receipts: row.Receipts, replay: true}
	if d.draft, err = h.redraft(row); err != nil {
		return api.HookDelivery{}, err
	}
	return ledger.Do(ctx, s.ledger, who, s.taking(d))
}

func (h *hook) redraft(row hookdb.HookDelivery) (api.Draft, error) {
	if row.Size > len(row.Payload) {
		return api.Draft{}, api.Conflict("The log keeps %d MiB of a delivery, and this one had more. Have its sender send it again.", maxKept>>20)
	}
	return h.source.Draft(h.Hook, row.Event, source.Parse(row.ContentType, row.Payload)), nil
}

func (s *Service) inspect(ctx context.Context, who auth.Principal, id string) (hook, error) {
	h, err := s.get(ctx, who, id)
	return h, cmp.Or(err, MayInspect(who, h.Hook))
}

// logged reads an entry or, given no id for it, the latest.
func (s *Service) logged(ctx context.Context, who auth.Principal, id, deliveryID string) (h hook, row hookdb.HookDelivery, err error) {
	if h, err = s.inspect(ctx, who, id); err != nil {
		return h, row, err
	}
	switch row, err = hookdb.New(s.pool).DeliveryGet(ctx, who.WorkspaceID, id, api.Clean(deliveryID)); {
	case db.Missing(err) && deliveryID == "":
		return h, row, api.Conflict("This hook has had no delivery yet. Send it one first.")
	case db.Missing(err):
		return h, row, api.NotFound("delivery", deliveryID)
	case err != nil:
		return h, row, fmt.Errorf("read a delivery: %w", err)
	case row.Expired:
		return h, row, api.Refuse(http.StatusGone, "That delivery's payload has expired. Have its sender send it again.")
	}
	return h, row, nil
}
