package item

import (
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

// maxLate is how many late results a task remembers, so as to keep each once.
const maxLate = 50

// Lost is what it takes to give a session back to the worker that lost it.
type Lost struct {
	Session Session `json:"session"`
	Charged bool    `json:"charged,omitempty"` // the loss used an attempt
}

// Lapse requeues a task whose session's lease ran out. It uses an attempt only
// if the session had neither changed anything nor logged.
func (b *Board) Lapse(id string, epoch int, logged bool) {
	if !b.holds(SessionID(id, epoch)) {
		return
	}
	const cause = "Its worker stopped answering."
	m := b.move(System)
	defer m.commit()
	d := m.edit(id, api.EventFinished)
	task := d.item
	lost := Lost{Session: *task.Session, Charged: !task.Session.Progress && !logged}
	d.event.Text, task.Status = cause, api.StatusOpen
	m.end(task, api.StateLost, cause)
	m.dropRequests(task)
	if lost.Charged {
		m.retry(d, 0, cause+" Check that the worker's machine is awake and online.")
	} else {
		task.queue(b.Now, 0)
	}
	// A merge is not taken back, since another in its project may have started meanwhile.
	if task.Session != nil && task.Merge == nil {
		task.Session.Lost = &lost
	}
}

// Retake gives a lost session back to its worker, if nobody has claimed the
// task since. Otherwise it does nothing.
func (b *Board) Retake(worker api.Actor, id string, epoch int) {
	it := b.Items[id]
	if it == nil || !it.Queued() || it.Epoch != epoch || it.Session.Lost == nil || it.Session.Lost.Session.Worker != worker.ID {
		return
	}
	m := b.move(worker)
	defer m.commit()
	task, lost := m.edit(id, api.EventClaimed).item, it.Session.Lost
	task.Session, task.Worker = new(lost.Session), worker.ID
	if lost.Charged {
		task.Attempts = max(task.Attempts-1, 0)
	}
	m.Runs = append(m.Runs, Run{Item: id, Epoch: epoch, State: api.StateRunning})
}

// KeepLate puts a fenced session's result in the thread, once, and changes nothing else.
func (b *Board) KeepLate(worker api.Actor, id string, epoch int, text string) {
	late := b.Items[id].Late
	if strings.TrimSpace(text) == "" || slices.Contains(late, epoch) {
		return
	}
	m := b.move(worker)
	defer m.commit()
	d := m.edit(id, api.EventCommented)
	d.event.Text = paragraphs("This came from a session that had already ended:", text)
	d.item.Late = append(d.item.Late[max(len(late)-maxLate, 0):], epoch)
}
