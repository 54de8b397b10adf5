package hook

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/hookdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/inbox"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/workflow"
)

const resolved = "This was resolved at its source."

// delivery is a verified delivery on its way through the ledger.
type delivery struct {
	hookID      string
	contentType string
	body        []byte
	sealed      []byte   // the secret that it was verified with
	receipts    [][]byte // a duplicate has one of the same
	draft       api.Draft
	replay      bool // a person asks for it, so it is neither a duplicate nor part of a flood

	// Set in the batch.
	hook    *hook
	reached []*string // for each receipt, the item that it has reached, if any; shared by the batch
	filing  ledger.Command[api.Filed]
	warning ledger.Command[api.Filed] // files the row that tells of a flood
	caveat  string                    // why the filing is not the one that the hook asks for
	wait    time.Duration             // until a spent allowance is renewed
}

// taking gives the command that commits a delivery's item, receipt and log entry together.
func (s *Service) taking(d *delivery) ledger.Command[api.HookDelivery] {
	return ledger.Command[api.HookDelivery]{
		Size: len(d.draft.Body) + min(len(d.body), maxKept),
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			if d.hook, err = s.load(ctx, b, d.hookID); err != nil || d.draft.Effect == api.EffectIgnore {
				return err
			}
			return cmp.Or(d.loadReceipts(ctx, b), d.prepareFiling(ctx, b), d.prepareWarning(ctx, b))
		},
		Decide: func(b *ledger.Batch) (api.HookDelivery, error) {
			if d.hook.ID == "" {
				return api.HookDelivery{}, api.NotFound("hook", d.hookID)
			}
			if !d.replay && !bytes.Equal(d.sealed, d.hook.sealed) { // it was rotated while the body arrived
				return api.HookDelivery{}, errUnsigned
			}
			entry, err := d.decide(b)
			if err == nil {
				d.record(b, &entry)
			}
			return entry, err
		},
	}
}

func (d *delivery) loadReceipts(ctx context.Context, b *ledger.Batch) (err error) {
	d.reached = make([]*string, len(d.receipts))
	for i, receipt := range d.receipts {
		d.reached[i], err = ledger.Memo(b, fmt.Sprintf("receipt %s %x", d.hookID, receipt), func() (*string, error) {
			id, err := hookdb.New(b.DB).ReceiptGet(ctx, b.WorkspaceID, d.hookID, receipt)
			if db.Missing(err) {
				err = nil
			}
			return &id, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// prepareFiling also loads the open item with the delivery's key. If what the
// hook asks for is refused, as for an archived project, it files a bare proposal.
func (d *delivery) prepareFiling(ctx context.Context, b *ledger.Batch) (err error) {
	h, draft, origin := d.hook, d.draft, item.Origin{Sponsor: d.hook.Sponsor}
	if h.Workflow != "" {
		d.filing, err = workflow.Starting(d.actor(), origin, h.Workflow, api.NewRun{Title: draft.Title, Input: draft.Body, Key: d.key(), Project: h.Project})
	} else {
		d.filing, err = inbox.Filing(d.actor(), origin, api.NewItem{Title: draft.Title, Body: draft.Body, Key: d.key(), Project: h.Project, Agent: h.Agent})
	}
	if err == nil {
		err = d.filing.Prepare(ctx, b)
	}
	if d.caveat = ""; api.StatusOf(err) == 0 {
		return err
	}
	d.caveat = "It became a bare proposal: " + err.Error()
	if d.filing, err = inbox.Filing(d.actor(), item.Origin{}, api.NewItem{Title: draft.Title, Body: draft.Body, Key: d.key()}); err != nil {
		return err
	}
	return d.filing.Prepare(ctx, b)
}

func (d *delivery) decide(b *ledger.Batch) (api.HookDelivery, error) {
	if d.draft.Effect == api.EffectIgnore {
		return api.HookDelivery{Outcome: api.DeliveryIgnored, Detail: "This event is not among those that make rows."}, nil
	}
	for _, reached := range d.reached {
		if *reached != "" && !d.replay {
			return api.HookDelivery{Outcome: api.DeliveryDuplicate, Item: *reached}, nil
		}
	}
	open := d.open(b)
	withdraws := d.draft.Effect == api.EffectResolve && open != nil && open.Proposed
	switch {
	case open == nil && d.draft.Effect != api.EffectFile:
		return api.HookDelivery{Outcome: api.DeliveryIgnored, Detail: "This event makes no row, and none is open for it."}, nil
	case !d.replay && !withdraws && !d.hook.allowance.admits(b.Now, open == nil):
		return d.limit(b)
	case open == nil:
		filed, err := d.filing.Decide(b)
		return api.HookDelivery{Outcome: api.DeliveryFiled, Item: filed.ID, Detail: d.caveat}, err
	case withdraws:
		_, err := b.Patch(d.actor(), open.ID, api.Patch{Note: new(resolved), Status: new(api.StatusDone)})
		return api.HookDelivery{Outcome: api.DeliveryWithdrawn, Item: open.ID}, err
	}
	return d.update(b, open)
}

// update rewrites a proposal. What has been approved stays as it is, and the news goes to its thread.
func (d *delivery) update(b *ledger.Batch, open *item.Item) (entry api.HookDelivery, err error) {
	entry.Item = open.ID
	switch {
	case open.Proposed:
		var patch api.Patch
		if d.draft.Title != open.Title {
			patch.Title = &d.draft.Title
		}
		if d.draft.Body != open.Body {
			patch.Body = &d.draft.Body
		}
		_, err = b.Patch(d.actor(), open.ID, patch)
	case d.draft.Effect == api.EffectResolve:
		_, err = b.File(d.actor(), api.NewItem{Kind: api.KindTask, Title: resolved, Key: open.Key})
	default:
		_, err = d.filing.Decide(b)
	}
	if entry.Outcome = api.DeliveryUpdated; b.Items[open.ID].Seq == open.Seq {
		entry.Outcome = api.DeliveryUnchanged
	} else if !open.Proposed {
		entry.Detail = "The task was approved as it stood, so this went to its thread."
	}
	return entry, err
}

// open gives the hook's open item with the delivery's key, or nil.
func (d *delivery) open(b *ledger.Batch) *item.Item {
	key := d.key()
	for _, it := range b.Items {
		if key != "" && it.OpenKey() == key && it.Filer == d.hookID {
			return it
		}
	}
	return nil
}

// key keeps a sender's keys apart from those of other hooks and of people.
func (d *delivery) key() string {
	if d.draft.Key == "" {
		return ""
	}
	key := api.Line("hook/"+d.hookID+"/"+d.draft.Key, api.MaxKey)
	if utf8.RuneCountInString(key) == api.MaxKey {
		return fmt.Sprintf("hook/%s/%x", d.hookID, sha256.Sum256([]byte(d.draft.Key)))
	}
	return key
}

func (d *delivery) actor() api.Actor {
	return api.Actor{Kind: api.ActorHook, ID: d.hookID, Name: d.hook.Name}
}
