package item

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

// MaxAttempts is how often a task may fail before it goes to the inbox.
const MaxAttempts = 3

const (
	retryDelay = 2 * time.Second
	maxCause   = 2000 // bytes of a cause that are kept with its session
	maxLate    = 50   // late results remembered, so as to keep each once
)

// Finish ends a running session with its worker's report.
func (b *Board) Finish(session api.Actor, in api.Finish) error {
	return b.play(session, func(m *move) error {
		d := m.edit(TaskOf(session), api.EventFinished)
		task, text := d.item, cmp.Or(in.Result, in.Output)
		if in.Outcome == api.StateDone {
			if in.Result != "" || strings.TrimSpace(in.Output) != "" && !task.Session.WroteResult {
				m.spendByResult(task)
				m.writeResult(d, text)
			}
			m.complete(task)
			return nil
		}
		d.event.Text = paragraphs(in.Result, in.Output)
		m.end(task, in.Outcome, api.Clip(text, maxCause))
		task.Status = api.StatusOpen
		switch in.Outcome {
		case api.StateFailed:
			m.retry(d, retryDelay, cmp.Or(text, "The agent failed and gave no cause."))
		case api.StateReleased:
			task.queue(b.Now, 0)
		default: // stopped: it waits in the inbox
		}
		return nil
	})
}

// complete marks what the session was given as handled. Any answer left over queues one follow-up.
func (m *move) complete(task *Item) {
	m.end(task, api.StateDone, "")
	task.Attempts = 0
	task.Pending = without(task.Pending, func(p Pending) bool {
		if p.Epoch == task.Epoch {
			m.Receipts = append(m.Receipts, Receipt{p.Answer, api.ReceiptHandled})
		}
		return p.Epoch == task.Epoch
	})
	switch {
	case task.Pending != nil:
		m.wake(task, task.Pending[0].Due.Sub(m.board.Now))
		task.Session.FollowUp = true
	case task.Status == api.StatusBlocked:
	case len(task.Asks) > 0:
		task.Status = api.StatusOpen
	default:
		task.Status = api.StatusDone
	}
}

// retry uses an attempt. After the last one, the task goes to a person with the cause and the remedy.
func (m *move) retry(d *draft, delay time.Duration, cause string) {
	task := d.item
	if task.Attempts++; task.Attempts < MaxAttempts {
		task.queue(m.board.Now, delay)
		return
	}
	task.Status, task.ResultNewer = api.StatusBlocked, true
	task.Result = fmt.Sprintf("Failed %d times: %s\n\nMend the cause, then try again or reply with new instructions.",
		MaxAttempts, api.Clip(strings.TrimSpace(cause), maxCause))
	d.restated = append(d.restated, "result")
	task.Offer = m.serverOffer("Try again", "Close the task", api.ActionClose)
}

// Lost is what it takes to give a session back to the worker that lost it.
type Lost struct {
	Session Session `json:"session"`
	Charged bool    `json:"charged,omitempty"` // the loss used an attempt
}

// Lapse requeues a task whose session's lease ran out. It uses an attempt only
// if the session had neither changed anything nor logged.
func (b *Board) Lapse(id string, epoch int, logged bool) error {
	return b.play(System, func(m *move) error {
		if !b.holds(SessionID(id, epoch)) {
			return nil
		}
		const cause = "Its worker stopped answering."
		d := m.edit(id, api.EventFinished)
		task := d.item
		lost := Lost{Session: *task.Session, Charged: !task.Session.Progress && !logged}
		d.event.Text, task.Status = cause, api.StatusOpen
		m.end(task, api.StateLost, cause)
		if lost.Charged {
			m.retry(d, 0, cause+" Check that the worker's machine is awake and online.")
		} else {
			task.queue(b.Now, 0)
		}
		if task.Session != nil {
			task.Session.Lost = &lost
		}
		return nil
	})
}

// Retake gives a lost session back to its worker, if nobody has claimed the
// task since. Otherwise it does nothing.
func (b *Board) Retake(worker api.Actor, id string, epoch int) error {
	return b.play(worker, func(m *move) error {
		it := m.get(id)
		if it == nil || !it.Queued() || it.Epoch != epoch || it.Session.Lost == nil || it.Session.Lost.Session.Worker != worker.ID {
			return nil
		}
		task, lost := m.edit(id, api.EventClaimed).item, it.Session.Lost
		task.Session = new(lost.Session)
		if lost.Charged {
			task.Attempts = max(task.Attempts-1, 0)
		}
		m.Runs = append(m.Runs, Run{Item: id, Epoch: epoch, State: api.StateRunning})
		return nil
	})
}

// KeepLate puts a fenced session's result in the thread, once, and changes nothing else.
func (b *Board) KeepLate(worker api.Actor, id string, epoch int, text string) error {
	return b.play(worker, func(m *move) error {
		if strings.TrimSpace(text) == "" || slices.Contains(m.get(id).Late, epoch) {
			return nil
		}
		d := m.edit(id, api.EventCommented)
		d.event.Text = paragraphs("This came from a session that had already ended:", text)
		late := d.item.Late
		d.item.Late = append(late[max(len(late)-maxLate, 0):], epoch)
		return nil
	})
}
