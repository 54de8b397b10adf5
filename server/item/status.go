package item

import "github.com/intray/intray/server/api"

func (p *patch) setStatus(status api.Status) {
	it := p.item
	switch {
	case p.byPerson() && status == api.StatusDone:
		p.event.Type = api.EventClosed
		if it.Request != nil && it.IsOpen() {
			p.decide(it, Decision{Verdict: api.VerdictDeny})
		}
		p.close(it)
	case p.byPerson():
		it.Status, it.Closed = status, false
	case it.Closed:
		p.allow("status", "a person closed this item")
	case p.outside():
		p.allow("status", "a person approved this task, so its own sessions set its status")
	case it.IsAsk() && !p.asked(it):
		p.allow("status", "only its asker withdraws an ask")
	case p.shared(it) && status == api.StatusDone:
		task := p.edit(TaskOf(p.actor), api.EventSettled).item
		it.Askers, task.Asks = without(it.Askers, is(task.ID)), without(task.Asks, is(it.ID))
		it.Parent = it.Askers[0]
	default:
		it.Status = status
		if status == api.StatusDone && (it.IsAsk() || it.Proposed) {
			it.Offer = nil
		}
	}
}

// close ends an item as a person: its session stops, and the asks that only it waits on are withdrawn.
func (m *move) close(it *Item) {
	it.Status, it.Closed, it.Offer, it.Parked = api.StatusDone, true, nil, false
	m.stop(it, m.actor.Name+" closed the task.")
	for _, id := range it.Asks {
		if !m.othersWaitOn(m.get(id)) {
			m.withdrawAsk(id)
		}
	}
	for _, id := range it.Steps {
		if !m.get(id).over() {
			m.close(m.edit(id, api.EventClosed).item)
		}
	}
}

func (m *move) withdrawAsk(id string) {
	ask := m.edit(id, api.EventSettled).item
	ask.Status, ask.Offer = api.StatusDone, nil
}

func (m *move) othersWaitOn(ask *Item) bool {
	for _, id := range ask.Askers {
		if !m.get(id).Closed {
			return true
		}
	}
	return false
}

// asked reports whether an ask came from the acting agent, or from another session of its task.
func (m *move) asked(ask *Item) bool {
	task, _ := SplitSessionID(ask.Filer)
	return ask.Filer == m.actor.ID || task != "" && task == TaskOf(m.actor)
}

// settleReopened withdraws the answers that were waiting when a task was closed:
// closing overruled them. Until it is reopened, undo can still bring them back.
func (m *move) settleReopened(d *draft) {
	if d.old.Closed && !d.item.Closed && d.event.Type != api.EventUndone {
		for _, pending := range d.old.Pending {
			m.withdraw(d.item, pending.Answer)
		}
	}
}
