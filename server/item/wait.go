package item

import (
	"fmt"
	"slices"
	"time"

	"github.com/intray/intray/server/api"
)

const (
	maxAfter   = 20  // items that one task waits for
	maxWaiters = 100 // tasks that wait for one item
)

// waits reports whether a task waits for other items, for a time or for whoever has taken it over.
func (it *Item) waits() bool { return it.After != nil || !it.NotBefore.IsZero() || it.Taker != nil }

// over reports whether nothing more will happen to an item by itself.
func (it *Item) over() bool {
	return it.Closed || !it.IsOpen() && it.Session == nil && it.Asks == nil && !it.Unmerged
}

// stuck reports whether a task has failed or is blocked, and nothing but a person will move it.
// One that offers a merge is only a key from finishing.
func (it *Item) stuck() bool {
	return it.Kind == api.KindTask && it.Status == api.StatusBlocked && it.Session == nil && it.Asks == nil && !merges(it.options())
}

// wait sets the waits that are given. Items that are over, and times that have passed, need none.
func (m *move) wait(task *Item, after *[]string, notBefore *time.Time) error {
	if notBefore != nil {
		if task.NotBefore = *notBefore; !notBefore.After(m.board.Now) {
			task.NotBefore = time.Time{}
		}
	}
	if after == nil {
		return nil
	}
	task.After = nil
	for _, id := range *after {
		target, err := m.find(id)
		switch {
		case err != nil:
			return err
		case target.over():
			continue
		case len(target.Waiters) >= maxWaiters:
			return api.Invalid("%d tasks wait for %s already, which is the limit.", maxWaiters, id)
		}
		task.After = append(task.After, id)
	}
	if task.Born != 0 && m.reaches(task.After, task.ID, map[string]bool{}) {
		return api.Invalid("The task would wait for itself, or for too long a chain. Choose other items.")
	}
	return nil
}

// reaches reports whether waits lead from some items to the goal, or off the board.
func (m *move) reaches(from []string, goal string, seen map[string]bool) bool {
	return slices.ContainsFunc(from, func(id string) bool {
		if seen[id] {
			return false
		}
		seen[id] = true
		return id == goal || m.get(id) == nil || m.reaches(m.get(id).After, goal, seen)
	})
}

// startIfFree queues a task that nothing holds back any more.
func (m *move) startIfFree(task *Item) {
	if task.IsOpen() && !task.Parked && !task.Proposed && !task.Failed && !task.waits() && task.Session == nil {
		task.Status = api.StatusOpen
		task.queue(m.board.Now, m.hold)
	}
}

// settleWaits tells the items that a task has begun or ceased to wait for.
func (m *move) settleWaits(d *draft) {
	task := d.item
	if !task.IsOpen() {
		task.After, task.NotBefore, task.Taker = nil, time.Time{}, nil
	}
	for _, id := range slices.Concat(d.old.After, task.After) {
		waits := slices.Contains(task.After, id)
		if target := m.get(id); target == nil || slices.Contains(target.Waiters, task.ID) == waits {
			continue
		}
		target := m.edit(id, api.EventSettled).item
		if waits {
			target.Waiters = append(target.Waiters, task.ID)
		} else {
			target.Waiters = without(target.Waiters, is(task.ID))
		}
	}
}

// settleWaiters releases the tasks that wait for an item which has finished. If
// it was dismissed or has failed, they go to the inbox instead, and those that
// wait for them in turn wait on. A step that has failed is waited for, to be retried.
func (m *move) settleWaiters(d *draft) {
	it := d.item
	if !d.landed && !it.over() && (!it.stuck() || d.old.stuck() || d.event.Type == api.EventSettled || it.Flow != nil) {
		return
	}
	succeeded := d.landed || it.over() && (it.Kind == api.KindDigest || !it.Closed && !it.Skipped && (it.Sponsor != "" || d.event.Answer != ""))
	for _, id := range it.Waiters {
		waiter := m.edit(id, api.EventSettled)
		task := waiter.item
		switch task.After = without(task.After, is(it.ID)); {
		case !task.IsOpen():
		case task.Steps != nil:
			if task.After == nil {
				m.endRun(waiter)
			}
		case task.Flow != nil && it.Flow != nil:
			m.advance(waiter, it)
		case succeeded:
			m.startIfFree(task)
		case !task.Proposed && !task.Parked:
			m.abandon(waiter, it)
		}
	}
	it.Waiters = nil
}

func (m *move) abandon(waiter *draft, it *Item) {
	m.giveUp(waiter, fmt.Sprintf("Not started: it waited for “%s”, which did not finish.", api.Line(it.Title, 60)), "Go on without it")
}
