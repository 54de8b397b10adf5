package item

import (
	"github.com/intray/intray/server/api"
)

// Take pauses a task for a person to work on. Answers wait until it is given back or started.
func (b *Board) Take(actor api.Actor, id string) error {
	return b.play(actor, func(m *move) error {
		it, err := m.find(id)
		switch {
		case err != nil:
			return err
		case it.Kind != api.KindTask || it.Proposed:
			return api.Invalid("Only an approved task can be taken over.")
		case it.Taker != nil && it.Taker.ID == actor.ID:
			return nil
		case it.Taker != nil:
			return api.Conflict("%s has taken this task over. Ask them to give it back, or start it.", it.Taker.Name)
		case it.Merge != nil && it.Merge.Started:
			return api.Conflict("This task is being merged. Wait for that, or stop it first.")
		}
		d := m.edit(id, api.EventUpdated)
		task := d.item
		m.action, d.event.Text = &Action{By: actor.ID, Final: true}, actor.Name+" took the task over."
		m.stop(task, d.event.Text)
		task.Status, task.Closed, task.Parked = api.StatusOpen, false, false
		task.Taker, task.Reviewed, task.Offer = &actor, "", nil
		return nil
	})
}

// HeldBy refuses anybody but the person who has taken the task over.
func (it *Item) HeldBy(person string) error {
	if it.Taker == nil || it.Taker.ID != person {
		return api.Conflict("You have not taken this task over, or it was started again since. Take it first.")
	}
	return nil
}

// Contribute records that the task's checkpoint is now the taker's own. That is
// a turn of the task with an epoch, so no earlier session can overwrite it.
func (b *Board) Contribute(actor api.Actor, id string) error {
	return b.play(actor, func(m *move) error {
		task, err := m.taken(id)
		if err != nil {
			return err
		}
		m.action = &Action{By: actor.ID, Final: true}
		task.Epoch++
		task.Preview = nil
		if m.byTeammate(task) {
			m.unvet(task).Work = true
		} else if task.Unvetted != nil {
			task.Unvetted.Work = false // the sponsor has built on it
		}
		m.Runs = append(m.Runs, Run{Item: id, Epoch: task.Epoch, State: api.StateDone, Holder: Holder{Worker: actor, Runtime: api.RuntimePerson}})
		return nil
	})
}

// Give hands a task back to its agent, with the taker's words if there are any.
func (b *Board) Give(actor api.Actor, id, words string) error {
	return b.play(actor, func(m *move) error {
		task, err := m.taken(id)
		if err != nil {
			return err
		}
		const handBack = "I took this task over, and now hand it back. Any commits of mine are in the checkout: read them, and carry on."
		answer := Answer{Due: b.Now, Answer: api.Answer{
			ID: b.NewID(), Item: id, Text: api.Clip(paragraphs(handBack, words), api.MaxText), By: actor.Name, Receipt: api.ReceiptQueued, At: b.Now,
		}}
		m.action, m.Answers = &Action{By: actor.ID, Answer: answer.ID, Final: true}, []Answer{answer}
		d := m.drafted(id)
		task.Taker, d.event.Type, d.event.Answer = nil, api.EventAnswered, answer.ID
		if task.HoldsTeammatesWork() {
			unvetted := m.unvet(task)
			unvetted.Answers = append(unvetted.Answers, answer.ID)
		}
		return reply{move: m, answer: &answer, words: words, offer: &Offer{}}.send(task)
	})
}

// taken gives a task to change, if the actor has taken it over.
func (m *move) taken(id string) (*Item, error) {
	it, err := m.find(id)
	if err != nil {
		return nil, err
	}
	return m.edit(id, api.EventUpdated).item, it.HeldBy(m.actor.ID)
}

// HoldsTeammatesWork reports whether the task's checkpoint has commits that its sponsor has yet to agree to.
func (it *Item) HoldsTeammatesWork() bool { return it.Unvetted != nil && it.Unvetted.Work }

// DropsWork reports whether an answer that the task accepts refuses a teammate's commits.
func (it *Item) DropsWork(answer api.Answer) bool {
	return it.HoldsTeammatesWork() && it.needsConsent() && answer.Option > yes
}
