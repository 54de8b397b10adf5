package item

import (
	"fmt"
	"time"

	"github.com/intray/intray/server/api"
)

// Comment adds a person's words to a thread. It starts no agent, and none is told.
func (b *Board) Comment(actor api.Actor, id, text string) error {
	return b.play(actor, func(m *move) error {
		if _, err := m.find(id); err != nil {
			return err
		}
		m.edit(id, api.EventCommented).event.Text = text
		return nil
	})
}

// WakeAt is when Tick will start a task or time its session out, if ever.
func (it *Item) WakeAt() time.Time {
	if it.Session != nil {
		return it.Session.Deadline
	}
	return it.NotBefore
}

// Tick does what the time has come for: it times a session out, starts a task that waited,
// and gives the whole team an ask that has been with its owner for patience, if that is set.
func (b *Board) Tick(id string, patience time.Duration) {
	if it := b.Items[id]; it.Session != nil && !it.WakeAt().IsZero() && !it.WakeAt().After(b.Now) {
		b.Halt(id, fmt.Sprintf("Stopped at its agent's time-out of %s.", time.Duration(it.Timeout)*time.Second))
	}
	m := b.move(System)
	defer m.commit()
	d := m.edit(id, api.EventUpdated)
	it := d.item
	if !it.NotBefore.IsZero() && !it.NotBefore.After(b.Now) {
		it.NotBefore = time.Time{}
		m.startIfFree(it)
	}
	if patience > 0 && !it.OwnedAt.IsZero() && b.Now.Sub(it.OwnedAt) >= patience {
		it.Owner, d.event.Text = "", "Its owner has not answered, so this now goes to the whole team."
	}
}

// HandOver gives the team an item of somebody who has left. A task that they
// sponsored goes on only if a shared worker has it; else it waits for a new sponsor.
func (b *Board) HandOver(id string) {
	m := b.move(System)
	defer m.commit()
	d := m.edit(id, api.EventUpdated) // settling clears the owner
	it := d.item
	if it.Taker != nil && b.Departed[it.Taker.ID] {
		it.Taker = nil
	}
	if b.Departed[it.Sponsor] && (it.waits() || it.awaitsForge() || it.Session != nil && !it.Session.Shared) {
		const cause = "Its sponsor has left the workspace. Whoever takes it on becomes its sponsor."
		it.Reviewed = ""
		m.stop(it, cause)
		m.giveUp(d, cause, "Take it on")
	}
}
