package item

import (
	"strconv"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

// Session is a task's one live session. It is known by its task and its epoch.
type Session struct {
	State api.State `json:"state"` // queued or running

	// While it is queued.
	Since    time.Time `json:"since,omitzero"`
	Due      time.Time `json:"due,omitzero"`        // no claim before this
	Lost     *Lost     `json:"lost,omitempty"`      // the session that it replaces, if that lost its lease
	FollowUp bool      `json:"follow_up,omitempty"` // answers are its only reason

	// While it is running.
	Worker      string    `json:"worker,omitempty"` // the id of the worker's token
	Shared      bool      `json:"shared,omitempty"`
	Runtime     string    `json:"runtime,omitempty"`
	Plan        bool      `json:"plan,omitempty"` // it can only read
	Deadline    time.Time `json:"deadline,omitzero"`
	Progress    bool      `json:"progress,omitempty"`
	WroteResult bool      `json:"wrote_result,omitempty"`
}

// Run is a claimed session's new state, for the record of sessions.
type Run struct {
	Item  string
	Epoch int
	State api.State
	Cause string

	Holder Holder // set by the claim alone
}

// Holder is the worker that claims a session, and how it will run it.
type Holder struct {
	Worker    api.Actor
	Shared    bool
	Runtime   string
	TokenHash []byte
}

// SessionID names a session.
func SessionID(task string, epoch int) string { return task + "-" + strconv.Itoa(epoch) }

// SplitSessionID gives a session's task and epoch, which is 0 if id is no session's.
func SplitSessionID(id string) (task string, epoch int) {
	task, number, _ := strings.Cut(id, "-")
	parsed, err := strconv.ParseUint(number, 10, 31)
	if err != nil || !api.IsID(task) {
		return "", 0
	}
	return task, int(parsed)
}

// TaskOf gives the task of a session's actor, and nothing for other actors.
func TaskOf(actor api.Actor) string {
	if actor.Kind != api.ActorSession {
		return ""
	}
	task, _ := SplitSessionID(actor.ID)
	return task
}

// Queued reports whether the task waits for a worker.
func (it *Item) Queued() bool { return it.Session != nil && it.Session.State == api.StateQueued }

// Running reports whether the session with this epoch holds the task.
func (it *Item) Running(epoch int) bool {
	return it.Session != nil && it.Session.State == api.StateRunning && it.Epoch == epoch
}

// holds is the fence: it reports whether a session may still write.
func (b *Board) holds(session string) bool {
	id, epoch := SplitSessionID(session)
	task := b.Items[id]
	return task != nil && task.Running(epoch)
}

func (it *Item) queue(now time.Time, delay time.Duration) {
	it.Session = &Session{State: api.StateQueued, Since: now}
	if delay > 0 {
		it.Session.Due = now.Add(delay)
	}
}

// wake reopens a task with fresh attempts, and queues it unless it runs or waits.
// Whoever wakes a task whose sponsor has left takes their place.
func (m *move) wake(task *Item, delay time.Duration) {
	task.Status, task.Closed, task.Parked, task.Attempts = api.StatusOpen, false, false, 0
	if m.byPerson() && m.board.Departed[task.Sponsor] {
		task.Sponsor, task.Unvetted = m.actor.ID, nil
	}
	if task.Session == nil && !task.waits() {
		task.queue(m.board.Now, delay)
	}
}

// end takes a task's live session away. One that never ran leaves no record.
func (m *move) end(task *Item, state api.State, cause string) {
	if task.Running(task.Epoch) {
		m.Runs = append(m.Runs, Run{Item: task.ID, Epoch: task.Epoch, State: state, Cause: cause})
	}
	if task.Session = nil; task.Merge == nil && (state == api.StateLost || state == api.StateFailed) {
		task.Worker = "" // the next session need not wait for it
	}
}

func (m *move) stop(task *Item, cause string) {
	m.end(task, api.StateStopped, cause)
	m.dropRequests(task)
}

// progress notes that the acting session has got something done.
func (m *move) progress() {
	if task := TaskOf(m.actor); task != "" && !m.get(task).Session.Progress {
		m.edit(task, api.EventSettled).item.Session.Progress = true
	}
}

// Claim starts a queued task's session under a new epoch, with every answer that is due.
func (b *Board) Claim(id string, holder Holder) error {
	return b.play(holder.Worker, func(m *move) error {
		if it := m.get(id); it == nil || !it.Queued() || it.Session.Due.After(b.Now) {
			return api.Conflict("The task is not waiting for a worker.")
		}
		task := m.edit(id, api.EventClaimed).item
		task.Epoch++
		task.Status = api.StatusOpen
		m.claimWork(task, holder.Worker.ID)
		task.Session = &Session{State: api.StateRunning, Plan: task.Plan, Worker: holder.Worker.ID, Shared: holder.Shared, Runtime: holder.Runtime}
		if task.Timeout > 0 {
			task.Session.Deadline = b.Now.Add(time.Duration(task.Timeout) * time.Second)
		}
		m.deliver(task, func(string) bool { return true })
		m.Runs = append(m.Runs, Run{Item: id, Epoch: task.Epoch, State: api.StateRunning, Holder: holder})
		return nil
	})
}
