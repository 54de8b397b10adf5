package item

import (
	"fmt"
	"slices"

	"github.com/intray/intray/server/api"
)

// Action is the last thing that a person did to an item.
type Action struct {
	By     string `json:"by"`
	Answer string `json:"answer,omitempty"`
	Final  bool   `json:"final,omitempty"` // it can't be undone
	Marks  []Mark `json:"marks"`           // its events
}

// Mark points to one event of an Action.
type Mark struct {
	Item string `json:"item"`
	Seq  int64  `json:"seq"`
}

// undoable names the fields that undo puts back, unless they have changed again since.
var undoable = []string{
	"title", "title_held", "body", "body_held", "note", "result", "result_newer",
	"status", "closed", "priority", "project", "parent", "owner", "runtime",
	"parked", "proposed", "sponsor", "attempts", "unvetted", "offer", "spent",
	"plan", "model", "effort", "labels", "after", "not_before", "failed", "party", "merge", "taker",
	"agent", "timeout", "silent", "skipped", "choice",
}

// Undo takes back a person's last action on an item. The board must hold the
// items that the action's marks name, and events their events, by sequence.
func (b *Board) Undo(actor api.Actor, id string, events map[int64]Event) (api.Item, error) {
	err := b.play(actor, func(m *move) error {
		it, err := m.find(id)
		if err != nil {
			return err
		}
		action := it.Last
		if err := m.mayUndo(action, events); err != nil {
			return err
		}
		for _, mark := range action.Marks {
			if err := m.takeBack(m.edit(mark.Item, api.EventUndone).item, action, events[mark.Seq]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return api.Item{}, err
	}
	return b.Items[id].View(), nil
}

func (m *move) mayUndo(action *Action, events map[int64]Event) error {
	switch {
	case !m.byPerson():
		return api.Forbidden("Only people undo.")
	case action == nil:
		return api.Conflict("There is nothing to undo on this item.")
	case action.By != m.actor.ID:
		return api.Conflict("Somebody else acted on this item last. Reply to it instead.")
	case action.Final:
		return api.Conflict("That decision can't be undone. Close the task to stop it.")
	}
	for _, mark := range action.Marks {
		_, loaded := events[mark.Seq]
		if it := m.get(mark.Item); !loaded || it.Last == nil || !slices.Equal(it.Last.Marks, action.Marks) {
			return api.Conflict("A person has acted on this task since. Reply to it instead.")
		}
	}
	return nil
}

// takeBack reverses one event of an action.
func (m *move) takeBack(it *Item, action *Action, event Event) error {
	before, err := it.with(event.Was)
	if err != nil {
		return fmt.Errorf("undo event %d: %w", event.Seq, err)
	}
	after, err := it.with(event.Change)
	if err != nil {
		return fmt.Errorf("undo event %d: %w", event.Seq, err)
	}
	if err := recallMerge(it, before, after); err != nil {
		return err
	}
	if err := m.recall(it, before, after, action.Answer); err != nil {
		return err
	}
	if err := m.recallDecision(it, before, after); err != nil {
		return err
	}
	offer := it.Offer
	for _, name := range differing(before, after) {
		if slices.Contains(undoable, name) && same(it.field(name), after.field(name)) {
			it.field(name).Set(before.field(name))
		}
	}
	if it.Offer != nil && it.Offer != offer {
		it.Offer.ID = m.board.NewID() // a pick made before the undo stays stale
	}
	if !slices.Equal(before.After, after.After) && m.reaches(it.After, it.ID, map[string]bool{}) {
		return api.Conflict("Undoing that would make tasks wait for each other.")
	}
	if it.Closed || it.Parked || it.Proposed || it.waits() {
		m.stop(it, m.actor.Name+" undid it.")
	}
	if it.Closed {
		it.Status = api.StatusDone
	}
	if it.Closed || it.Proposed {
		it.Offer = nil // whatever an agent has offered meanwhile; a proposal gets its own again
	}
	it.Last = nil
	return nil
}

// recall withdraws an action's answer and reverses what it did to the task's session.
func (m *move) recall(it, before, after *Item, answer string) error {
	isAnswer := func(p Pending) bool { return p.Answer == answer }
	sent := after.Awaits(answer)
	started := before.Session == nil && after.Session != nil
	waiting := slices.IndexFunc(it.Pending, isAnswer)
	if sent && waiting < 0 || started && it.Session == nil {
		return api.Conflict("The agent has already acted on that. Reply to set it right.")
	}
	heard := sent && it.Running(it.Pending[waiting].Epoch)
	if answer != "" {
		m.withdraw(it, answer)
	}
	switch {
	case started || heard:
		m.stop(it, m.actor.Name+" undid it.")
	case before.Session != nil && after.Session == nil && it.Session == nil:
		it.queue(m.board.Now, 0)
	}
	return nil
}
