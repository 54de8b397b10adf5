package item

import "github.com/intray/intray/server/api"

// Stop ends a task's session for a person. The task then waits in the inbox.
func (b *Board) Stop(actor api.Actor, id string) (api.Item, error) {
	err := b.play(actor, func(m *move) error {
		it, err := m.find(id)
		switch {
		case err != nil:
			return err
		case !m.byPerson():
			return api.Forbidden("Only people stop a task.")
		case it.Session == nil:
			return api.Conflict("This task is not running or queued, so there is nothing to stop.")
		}
		d := m.edit(id, api.EventFinished)
		m.action, d.item.Status, d.event.Text = &Action{By: actor.ID}, api.StatusOpen, actor.Name+" stopped the task."
		m.stop(d.item, d.event.Text)
		return nil
	})
	if err != nil {
		return api.Item{}, err
	}
	return b.Items[id].View(), nil
}

// Halt is a guard stopping a task: its session ends, and it goes to the inbox
// with the cause. It does nothing to a task with no session.
func (b *Board) Halt(id, cause string) {
	if it := b.Items[id]; it == nil || it.Session == nil {
		return
	}
	m := b.move(System)
	defer m.commit()
	d := m.edit(id, api.EventFinished)
	m.stop(d.item, cause)
	m.giveUp(d, cause, tryAgain)
}

const tryAgain = "Try again"

// giveUp hands a task to a person, with the cause as its result and one key to go on.
func (m *move) giveUp(d *draft, cause, goOn string) {
	task := d.item
	task.Status, task.Failed, task.Result, task.ResultNewer = api.StatusBlocked, true, cause, true
	d.restated = append(d.restated, "result")
	task.Offer = m.serverOffer(goOn, "Close the task", api.ActionClose)
}
