package item

import (
	"slices"
	"time"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
)

// settle brings the touched items and their waiters into line with what the
// rule did. Whatever follows from an item's state is set here and nowhere else.
func (m *move) settle() {
	each := func(step func(*draft)) {
		for _, d := range m.drafts { // those that a step adds come under the next
			step(d)
		}
	}
	each(m.settleReopened)
	each(m.settleMerge)
	each(m.settleOffers)
	each(m.settleAskers)
	for m.cascaded = true; m.cascaded; {
		m.cascaded = false
		each(m.settleWaits)
		each(m.settleWaiters)
	}
	each(m.derive)
}

// settleAskers makes each of an ask's tasks wait on it for as long as it is open.
func (m *move) settleAskers(d *draft) {
	ask := d.item
	for _, id := range ask.Askers {
		if task := m.get(id); task == nil || slices.Contains(task.Asks, ask.ID) == ask.IsOpen() {
			continue // a neighbour's askers aren't on the board, and nothing has changed for them
		}
		task := m.edit(id, api.EventSettled).item
		if ask.IsOpen() {
			task.Asks = append(task.Asks, ask.ID)
		} else {
			task.Asks = without(task.Asks, is(ask.ID))
		}
	}
}

func (m *move) derive(d *draft) {
	old, it := d.old, d.item
	if it.Proposed && it.IsOpen() && it.Offer == nil {
		it.Offer = m.proposalOffer()
	}
	if m.board.Departed[it.Owner] {
		it.Owner = ""
	}
	switch {
	case !it.IsAsk() || !it.IsOpen() || it.waits() || it.Owner == "" || it.Request != nil && it.Request.Decider != "" || it.Guard != nil:
		it.OwnedAt = time.Time{}
	case it.OwnedAt.IsZero() || it.Owner != old.Owner:
		it.OwnedAt = m.board.Now
	}
	if it.IsOpen() {
		it.Silent, it.Skipped = false, false
	}
	if it.Status != api.StatusBlocked {
		it.Failed = false
	}
	if it.Title != old.Title || it.summarized() != old.summarized() {
		it.Summary = it.summary()
	}
	it.Lane = it.lane()
}

// summarized is the text that the row's summary is made from.
func (it *Item) summarized() string {
	if it.Result != "" && (it.ResultNewer || !it.IsOpen()) {
		return it.Result
	}
	return it.Body
}

func (it *Item) summary() string {
	if it.Request != nil {
		return api.Line(it.Request.Action, summaryLength)
	}
	return prose.Summary(it.Title, it.summarized())
}
