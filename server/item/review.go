package item

import (
	"slices"

	"github.com/intray/intray/server/api"
)

func isMerge(option api.Option) bool { return option.Action == api.ActionMerge }

func merges(options []api.Option) bool { return slices.ContainsFunc(options, isMerge) }

// subject is the task whose work a merge option on the item would land, if any.
func (it *Item) subject() string {
	switch {
	case it.Kind == api.KindTask:
		return it.ID
	case len(it.Askers) == 1:
		return it.Askers[0]
	}
	return ""
}

// whyNotMerge gives the reason that the actor can't offer a merge on the item, if any.
func (m *move) whyNotMerge(it *Item) string {
	switch task := TaskOf(m.actor); {
	case task == "":
		return "only a session can offer a merge"
	case it.subject() != task:
		return "a session offers a merge only on its own task, or on that task's review"
	case m.get(task).Session.Plan:
		return "a plan has nothing to merge"
	}
	return ""
}

// OffersMerge reports whether a task, or one of its asks, has a merge option.
func (b *Board) OffersMerge(id string) bool { return b.move(System).mergeOffers(b.Items[id]) != nil }

func (m *move) mergeOffers(task *Item) (on []string) {
	for _, id := range append([]string{task.ID}, task.Asks...) {
		if it := m.get(id); it != nil && merges(it.options()) {
			on = append(on, id)
		}
	}
	return on
}

// pin ties the merge offers of a turn that is ending to the commit of its checkpoint.
// Each gets a new id, so that a pick made on the work in progress is stale.
func (m *move) pin(d *draft, unsaved bool) {
	task, commit := d.item, m.board.Checkpoints[d.item.ID]
	m.gather(task)
	offers := m.mergeOffers(task)
	switch {
	case offers == nil:
	case unsaved:
		task.Unmerged, d.event.Text = true, "No merge is offered, since the latest work is not in the task's checkpoint."
	case commit == "":
		d.event.Text = "No merge is offered, since the task has no repository or no checkpoint."
	default:
		task.Reviewed, task.Unmerged = commit, true
		for _, id := range offers {
			it := m.edit(id, api.EventSettled).item
			it.Offer = m.again(it.Offer)
			it.Offer.Commit = commit
		}
	}
}

// gather makes one row of a result and its review: the review, since the task waits on it out of sight.
func (m *move) gather(task *Item) {
	i := slices.IndexFunc(task.Asks, func(id string) bool {
		return m.get(id).Kind == api.KindReview && m.get(id).subject() == task.ID && m.asked(m.get(id))
	})
	if i < 0 {
		return
	}
	review := m.edit(task.Asks[i], api.EventSettled).item
	if review.Body == "" && review.Result == "" && task.Session.WroteResult {
		review.Result, review.ResultNewer = task.Result, true
	}
	if merges(task.options()) {
		if !merges(review.options()) {
			review.Offer = task.Offer
		}
		task.Offer = nil
	}
}

// again gives a copy of an offer under a new id.
func (m *move) again(offer *Offer) *Offer {
	renewed := *offer
	renewed.ID = m.board.NewID()
	return &renewed
}

// settleOffers ends the merge options that can never be picked.
func (m *move) settleOffers(d *draft) {
	for _, id := range m.mergeOffers(d.item) {
		commit, task := m.get(id).Offer.Commit, m.get(m.get(id).subject())
		switch {
		case m.get(id).IsAsk() && !m.get(id).IsOpen():
			m.withdrawAsk(id)
		case commit == "" && (task == nil || task.Session == nil || task.Merge != nil):
			// The turn ended with nothing to pin it to. What else was asked still stands.
			it := m.edit(id, api.EventSettled).item
			it.Offer = m.again(it.Offer)
			if it.Offer.Options = without(slices.Clone(it.Offer.Options), isMerge); it.Offer.Options == nil {
				it.Offer = nil
			}
		case commit == "", task != nil && commit == task.Reviewed && task.Merge == nil:
		case m.get(id).IsAsk():
			m.withdrawAsk(id)
		default:
			m.edit(id, api.EventSettled).item.Offer = nil
		}
	}
}
