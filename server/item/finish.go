package item

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

// MaxAttempts is how often a task may fail before it goes to the inbox.
const MaxAttempts = 3

const (
	retryDelay = 2 * time.Second
	maxCause   = 2000 // bytes of a cause that are kept with its session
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
