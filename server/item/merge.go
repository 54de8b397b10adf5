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

// Merge is a merge pick that is being carried out. While a task has one, its
// live session is that merge, and so is any that retries it.
type Merge struct {
	Offer   *Offer    `json:"offer"` // that it was picked from, with the commit
	By      api.Actor `json:"by"`
	Answer  string    `json:"answer"`
	Started bool      `json:"started,omitempty"` // a worker has had it, so it may have landed
}

// Needs gives the runtime that the task's live session asks of a worker.
func (it *Item) Needs() string {
	if it.Merge != nil {
		return api.RuntimeMerge
	}
	return it.Runtime
}

// merge queues the session that lands a pick's commit. Words that came with it wait for the agent.
func (r reply) merge(it *Item) error {
	task := r.answered(it.subject(), r.answer.ID)
	if r.offer.Commit == "" || task.Session != nil {
		return api.Conflict("The agent is still at work, so this can't be merged yet. Look again when its turn has ended.")
	}
	if it.IsAsk() {
		it.Status = api.StatusDone
	}
	task.Merge = &Merge{Offer: r.offer, By: r.actor, Answer: r.answer.ID}
	task.After, task.NotBefore = nil, time.Time{}
	r.wake(task, r.hold)
	if r.words != "" {
		return r.send(task)
	}
	return nil
}

// claimWork notes what a new session means for the task's work.
func (m *move) claimWork(task *Item, worker string) {
	if task.Merge == nil {
		task.Worker, task.Reviewed = worker, "" // an agent may change it
		return
	}
	task.Merge = new(*task.Merge)
	task.Merge.Started = true
	m.markPick(task, api.ReceiptDelivered)
}

// markPick moves a merge pick's receipt on, unless it has words that the agent has yet to read.
func (m *move) markPick(task *Item, receipt api.Receipt) {
	if !task.Awaits(task.Merge.Answer) {
		m.Receipts = append(m.Receipts, Receipt{task.Merge.Answer, receipt})
	}
}

// finishMerge ends a merge session with its worker's report.
func (m *move) finishMerge(d *draft, in api.Finish) error {
	task, by := d.item, d.item.Merge.By
	switch {
	case in.Outcome != api.StateDone && in.Failure == nil:
		m.interrupt(d, in)
		return nil
	case in.Outcome == api.StateDone && in.Landed == "" && in.Pull == nil:
		return api.Invalid("A merge that is done names the commit that landed, or its pull request.")
	}
	m.end(task, in.Outcome, failed(in.Failure))
	m.markPick(task, api.ReceiptHandled)
	task.Merge, task.Attempts = nil, 0
	if in.Failure != nil {
		m.tell(d, paragraphs("Nothing was merged. "+failed(in.Failure), output(in.Failure)), true)
		m.sendBack(task)
		return nil
	}
	if in.Pull != nil {
		m.notePull(task, *in.Pull, &by)
	}
	if in.Landed != "" {
		m.landed(d, in.Landed, by)
	}
	return nil
}

// failed says in a sentence which step failed.
func failed(failure *api.Failure) string {
	switch {
	case failure == nil:
		return ""
	case failure.Step == api.StepMerge:
		return "The work can't be merged as it is."
	case failure.Step == api.StepCheck:
		return "The project's check failed."
	}
	return "The project's set-up failed."
}

func output(failure *api.Failure) string {
	return prose.Fence(cmp.Or(strings.TrimSpace(failure.Output), "It printed nothing."))
}

// sendBack has the agent take its work up again, which then needs a new pick.
func (m *move) sendBack(task *Item) {
	task.Reviewed = ""
	m.wake(task, 0)
}

// Behind reports whether the running session is to start by catching up with the base.
func (it *Item) Behind() bool {
	return slices.ContainsFunc(it.Pending, func(p Pending) bool { return p.Behind && it.Running(p.Epoch) })
}

// tell leaves the server's words for a task's agent. They travel as an answer, so they arrive once and outlast a failure.
func (m *move) tell(d *draft, text string, behind bool) {
	now := m.board.Now
	answer := api.Answer{ID: m.board.NewID(), Item: d.item.ID, Text: api.Clip(text, api.MaxText), By: System.Name, Receipt: api.ReceiptQueued, At: now}
	m.Answers = append(m.Answers, Answer{Answer: answer, Due: now})
	d.item.Pending = append(d.item.Pending, Pending{Answer: answer.ID, Due: now, Notice: true, Behind: behind})
	d.event.Type, d.event.Actor, d.event.Answer = api.EventAnswered, System, answer.ID
}

// landed closes a task whose work is on the base branch, in the name of whoever
// picked that. If people's words are waiting, its agent gets them instead.
func (m *move) landed(d *draft, commit string, by api.Actor) {
	task := d.item
	task.Merged, task.Reviewed, task.Unmerged, d.landed = commit, "", false, true
	d.event.Text = fmt.Sprintf("Merged as %.12s.", commit)
	if task.Pull.open() {
		task.Pull = task.Pull.ended(api.PullMerged)
	}
	for _, pending := range d.old.Pending {
		if pending.Notice {
			m.withdraw(task, pending.Answer)
		}
	}
	switch {
	case task.Closed:
	case task.Pending == nil:
		m.actor, m.action = by, &Action{By: by.ID, Final: true}
		d.event.Type, d.event.Actor = api.EventClosed, by
		m.close(task)
	case d.old.Merge != nil || d.old.awaitsForge() && !task.Parked:
		m.wake(task, task.Pending[0].Due.Sub(m.board.Now))
	}
}

// settleMerge calls off a merge whose session is gone, and offers it again; or one whose work has changed.
func (m *move) settleMerge(d *draft) {
	task := d.item
	if task.Project != d.old.Project {
		task.Reviewed, task.Pull, task.Preview = "", nil, nil
	}
	if task.Reviewed == "" && task.Pull != nil && task.Pull.Approver != nil {
		task.Pull = task.Pull.ended(task.Pull.State)
	}
	if task.Closed {
		task.Preview = nil
	}
	merge := task.Merge
	if merge == nil || task.Session != nil && merge.Offer.Commit == task.Reviewed {
		return
	}
	if d.old.Merge != nil {
		m.stop(task, "The work changed before it was merged.")
	}
	if task.Closed && merge.Started && task.Pull.open() { // auto-merge may be on, so it has to be watched
		task.Pull = &Pull{PullRequest: task.Pull.PullRequest, Approver: &merge.By}
		task.Pull.Commit = merge.Offer.Commit
	}
	m.markPick(task, api.ReceiptWithdrawn)
	if task.Merge = nil; !task.Closed && merge.Offer.Commit == task.Reviewed {
		task.Offer = m.again(merge.Offer)
	}
}

// recallMerge refuses to undo a merge pick once a worker has had it.
func recallMerge(it, before, after *Item) error {
	if before.Merge == nil && after.Merge != nil && (it.Merge == nil || it.Merge.Started) {
		return api.Conflict("The merge has started and may have landed, so it can't be undone.")
	}
	return nil
}

// failSetup ends a session whose checkout could not be set up. Unless the task has work
// of its own to blame, it waits for a worker on which the project does set up.
func (m *move) failSetup(d *draft, failure *api.Failure) {
	m.end(d.item, api.StateFailed, failed(failure))
	m.dropRequests(d.item)
	if m.board.Checkpoints[d.item.ID] == "" {
		d.event.Text, d.item.Status = failed(failure), api.StatusOpen
		d.item.queue(m.board.Now, 0)
		return
	}
	m.giveUp(d, paragraphs(failed(failure), output(failure)), tryAgain)
}
