package item

import (
	"slices"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
)

// lane places an item. The first match decides; when in doubt, the row is shown.
func (it *Item) lane() api.Lane {
	switch {
	case it.Closed:
		return api.LaneDone
	case it.needsConsent(), it.IsAsk() && it.IsOpen():
		return api.LaneInbox
	case it.Session != nil:
		return api.LaneWorking
	case it.Parked && it.IsOpen(), len(it.Asks) > 0:
		return api.LaneLater
	case it.IsOpen(), it.Offer != nil, it.Sponsor != "":
		return api.LaneInbox
	default:
		return api.LaneDone
	}
}

// Rank gives the item's priority as a number that sorts the most pressing first.
func (it *Item) Rank() int { return slices.Index(priorities, it.Priority) }

// summarized is the text that the row's summary is made from.
func (it *Item) summarized() string {
	if it.Result != "" && (it.ResultNewer || !it.IsOpen()) {
		return it.Result
	}
	return it.Body
}

// settle brings the touched items and their waiters into line with what the
// rule did. Whatever follows from an item's state is set here and nowhere else.
func (m *move) settle() {
	for _, d := range slices.Clone(m.drafts) {
		m.settleAskers(d.item)
	}
	for _, d := range m.drafts {
		it := d.item
		if it.Proposed && it.IsOpen() && it.Offer == nil {
			it.Offer = m.proposalOffer()
		}
		if text := it.summarized(); it.Title != d.old.Title || text != d.old.summarized() {
			it.Summary = prose.Summary(it.Title, text)
		}
		it.Lane = it.lane()
	}
}

// settleAskers makes each of an ask's tasks wait on it for as long as it is open.
func (m *move) settleAskers(ask *Item) {
	for _, id := range ask.Askers {
		if slices.Contains(m.get(id).Asks, ask.ID) == ask.IsOpen() {
			continue
		}
		task := m.edit(id, api.EventSettled).item
		if ask.IsOpen() {
			task.Asks = append(task.Asks, ask.ID)
		} else {
			task.Asks = without(task.Asks, func(id string) bool { return id == ask.ID })
		}
	}
}
