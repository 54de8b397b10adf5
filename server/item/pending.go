package item

import (
	"slices"
	"time"

	"github.com/intray/intray/server/api"
)

// Pending is an answer that a task's agent has not yet handled.
type Pending struct {
	Answer string    `json:"answer"`
	Due    time.Time `json:"due"`
	Epoch  int       `json:"epoch,omitempty"`  // of the last session that it was delivered to
	Notice bool      `json:"notice,omitempty"` // the server wrote it
	Behind bool      `json:"behind,omitempty"` // it says that the work doesn't go with the base as that is now
}

// Deliverable lists the answers that the running session may be given at a
// time, in order. One that is held, or waits for consent, holds back those after it.
// The yes to a plan waits for the next session, since this one can only read. A merge has no agent to tell.
func (it *Item) Deliverable(now time.Time) []Pending {
	end := slices.IndexFunc(it.Pending, func(p Pending) bool {
		return it.Merge != nil || p.Due.After(now) || it.Withholds(p.Answer) ||
			it.Session != nil && it.Session.Plan && !it.Plan && p.Epoch != it.Epoch
	})
	if end < 0 {
		return it.Pending
	}
	return it.Pending[:end]
}

// Awaits reports whether the task's agent has yet to handle an answer.
func (it *Item) Awaits(answer string) bool {
	return slices.ContainsFunc(it.Pending, func(p Pending) bool { return p.Answer == answer })
}

// Deliver records that the answers which match have reached a session's agent.
func (b *Board) Deliver(session api.Actor, match func(answer string) bool) error {
	return b.play(session, func(m *move) error {
		m.deliver(m.edit(TaskOf(session), api.EventDelivered).item, match)
		return nil
	})
}

func (m *move) deliver(task *Item, match func(answer string) bool) {
	for i, pending := range task.Deliverable(m.board.Now) {
		if pending.Epoch != task.Epoch && match(pending.Answer) {
			task.Pending[i].Epoch = task.Epoch
			m.Receipts = append(m.Receipts, Receipt{pending.Answer, api.ReceiptDelivered})
		}
	}
}

// withdraw takes an answer away from a task, and with the last one the follow-up that was queued for it.
func (m *move) withdraw(task *Item, answer string) {
	task.Pending = without(task.Pending, func(p Pending) bool { return p.Answer == answer })
	m.Receipts = append(m.Receipts, Receipt{answer, api.ReceiptWithdrawn})
	if task.Queued() && task.Session.FollowUp && task.Pending == nil {
		task.Session = nil
	}
}
