package item

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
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
		task := d.item
		switch {
		case task.Merge != nil:
			return m.finishMerge(d, in)
		case in.Failure != nil:
			m.failSetup(d, in.Failure)
		case in.Outcome == api.StateDone:
			if in.Result != "" || strings.TrimSpace(in.Output) != "" && !task.Session.WroteResult {
				m.spendByResult(task)
				m.writeResult(d, cmp.Or(in.Result, in.Output))
			}
			if m.pin(d, in.Unsaved); in.Pull != nil {
				m.notePull(task, *in.Pull, nil)
			}
			m.complete(task)
		default:
			m.interrupt(d, in)
		}
		return nil
	})
}

// interrupt ends a session that did not get done.
func (m *move) interrupt(d *draft, in api.Finish) {
	task, cause := d.item, cmp.Or(in.Result, in.Output)
	d.event.Text, task.Status = paragraphs(in.Result, in.Output), api.StatusOpen
	m.end(task, in.Outcome, api.Clip(cause, maxCause))
	if in.Outcome == api.StateReleased && in.Park && len(m.openRequests(task)) > 0 {
		return // the answer wakes it
	}
	m.dropRequests(task)
	switch in.Outcome {
	case api.StateFailed:
		m.retry(d, retryDelay, cmp.Or(cause, "The agent failed and gave no cause."))
	case api.StateReleased:
		task.queue(m.board.Now, 0)
	default:
		if in.Result != "" {
			d.event.Text = in.Output
			m.giveUp(d, in.Result, tryAgain)
		}
	}
}

// complete marks what the session was given as handled. Any answer left over queues one follow-up.
func (m *move) complete(task *Item) {
	m.end(task, api.StateDone, "")
	m.dropRequests(task)
	for _, decision := range task.Decisions {
		m.handle(decision)
	}
	task.Attempts, task.Decisions = 0, nil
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
	case slices.ContainsFunc(task.Asks, func(id string) bool { return m.get(id).IsOpen() }):
		task.Status = api.StatusOpen
	case task.Plan:
		task.Status = api.StatusOpen
		if task.Offer == nil {
			task.Offer = m.serverOffer("Go ahead", "Close the task", api.ActionClose)
			task.Offer.Author, task.Offer.Party = TaskOf(m.actor), task.Sponsor // it stands in for the agent's own
		}
	default:
		task.Status = api.StatusDone
		// A step's result goes to the next step, and its options with it. A merge always needs a person.
		passedOn := task.Flow != nil && task.Waiters != nil || task.Quiet && nothingToReport(task.Result)
		if task.Silent = passedOn && !task.Unmerged && !merges(task.options()); task.Silent {
			task.Offer = nil
		}
	}
}

// NothingToReport is how a scheduled run says that it needs nobody's attention. So is no result at all.
const NothingToReport = "Nothing to report."

func nothingToReport(result string) bool {
	return len(result) < 100 && (strings.TrimSpace(result) == "" || prose.Fold(result) == prose.Fold(NothingToReport))
}

// retry uses an attempt. After the last one, the task goes to a person with the cause and the remedy.
func (m *move) retry(d *draft, delay time.Duration, cause string) {
	task := d.item
	if task.Attempts++; task.Attempts < MaxAttempts {
		task.queue(m.board.Now, delay)
		return
	}
	m.giveUp(d, fmt.Sprintf("Failed %d times: %s\n\nMend the cause, then try again or reply with new instructions.",
		MaxAttempts, api.Clip(strings.TrimSpace(cause), maxCause)), tryAgain)
}
