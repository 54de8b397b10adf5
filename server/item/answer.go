package item

import (
	"net/http"
	"time"

	"github.com/intray/intray/server/api"
)

// maxPending bounds the answers that may wait for one task's agent.
const maxPending = 100

const maxQuestion = 8000 // bytes of an ask that are kept with its answer

// Answer is an answer with the time at which agents may see it.
type Answer struct {
	api.Answer
	Due time.Time
	// The ask as it was answered, which is what agents are told whatever it says later.
	Title, Question string
}

// Receipt is an answer's new receipt.
type Receipt struct {
	Answer  string
	Receipt api.Receipt
}

// Answer records a person's pick or words, and wakes each task that waits for them.
func (b *Board) Answer(actor api.Actor, id string, in api.NewAnswer) (api.Answer, error) {
	var answer Answer
	err := b.play(actor, func(m *move) error {
		if !m.byPerson() {
			return api.Forbidden("Only people answer.")
		}
		it, err := m.find(id)
		if err != nil {
			return err
		}
		offer := it.liveOffer()
		picked, err := it.picked(offer, in)
		if err != nil {
			return err
		}
		if it.Guard != nil && in.Option == 0 {
			return api.Invalid("No agent reads this row, so words would change nothing. Pick an option, or comment.")
		}
		m.hold = time.Duration(in.HoldMS) * time.Millisecond
		answer = Answer{Due: b.Now.Add(m.hold), Answer: api.Answer{
			ID: b.NewID(), Item: id, Option: in.Option, Text: paragraphs(picked.Text, in.Text),
			By: actor.Name, Receipt: api.ReceiptQueued, At: b.Now,
		}}
		if it.IsAsk() {
			answer.Title, answer.Question = it.Title, api.Clip(it.Body, maxQuestion)
		}
		m.action = &Action{By: actor.ID, Answer: answer.ID, Final: it.Guard != nil}
		r := reply{move: m, answer: &answer, words: in.Text, picked: picked, offer: offer}
		if err := r.land(m.answered(id, answer.ID)); err != nil {
			return err
		}
		m.Answers = append(m.Answers, answer)
		return nil
	})
	return answer.Answer, err
}

// picked gives the option that an answer picks, if any, provided that its offer is still live.
func (it *Item) picked(offer *Offer, in api.NewAnswer) (api.Option, error) {
	switch {
	case in.Offer != "" && (offer == nil || offer.ID != in.Offer):
		return api.Option{}, it.stalePick(in.Offer)
	case in.Option == 0:
		return api.Option{}, nil
	case in.Option < 1 || in.Option > len(offer.Options):
		return api.Option{}, api.Invalid("There is no option %d. Pick from 1 to %d.", in.Option, len(offer.Options))
	}
	return offer.Options[in.Option-1], nil
}

// answered gives an item to change, whose event will show the answer.
func (m *move) answered(id, answer string) *Item {
	d := m.edit(id, api.EventAnswered)
	d.event.Answer = answer
	return d.item
}

// reply is one answer on its way to the items that it changes.
type reply struct {
	*move
	answer *Answer
	words  string     // the person's own, if any
	picked api.Option // zero unless it is a pick
	offer  *Offer
}

func (r reply) land(it *Item) error {
	isPick := r.answer.Option != 0
	if isPick && it.needsConsent() {
		return r.consent(it)
	}
	if it.Offer != nil {
		it.Spent = &Spent{Offer: it.Offer.ID, By: r.actor.Name, Text: api.Clip(r.answer.Text, maxSpentText)}
		it.Offer = nil
	}
	switch {
	case it.isGate():
		return r.choose(it)
	case it.Steps != nil && it.waits():
		return api.Invalid("A workflow's run has no agent of its own to reply to. Reply on one of its steps, or comment here.")
	case it.Request != nil:
		return r.rule(it)
	case r.picked.Action == api.ActionClose:
		r.closeAll(it)
	case isMerge(r.picked):
		return r.merge(it)
	case it.Kind == api.KindTask && it.Proposed && isPick:
		return r.approve(it)
	case it.Kind == api.KindTask:
		return r.send(it)
	default:
		it.Status = api.StatusDone
		return r.sendToAskers(it)
	}
	return nil
}

// closeAll closes an item and the tasks that asked it. No agent is left to tell.
func (r reply) closeAll(it *Item) {
	r.close(it)
	for _, id := range it.Askers {
		r.close(r.answered(id, r.answer.ID))
	}
	if it.Kind == api.KindTask || len(it.Askers) > 0 {
		r.answer.Receipt = api.ReceiptHandled
	}
}

// approve is the yes to a proposal, which makes the person its sponsor.
func (r reply) approve(task *Item) error {
	task.Proposed, task.Sponsor = false, r.actor.ID
	if r.words != "" {
		return r.send(task)
	}
	r.answer.Receipt = api.ReceiptHandled
	r.wake(task, r.hold)
	return nil
}

// sendToAskers passes an ask's answer on. A task that was closed stays so while another takes it.
func (r reply) sendToAskers(ask *Item) error {
	someOpen := r.othersWaitOn(ask)
	for _, id := range ask.Askers {
		if someOpen && r.get(id).Closed {
			continue
		}
		if err := r.send(r.answered(id, r.answer.ID)); err != nil {
			return err
		}
	}
	return nil
}

// send leaves the answer for a task's agent. Words on a proposal wait there for the yes.
func (r reply) send(task *Item) error {
	if len(task.Pending) >= maxPending {
		return api.Refuse(http.StatusTooManyRequests, "%d answers are waiting for this task's agent, which is the limit. Let it catch up.", maxPending)
	}
	task.Pending = append(task.Pending, Pending{Answer: r.answer.ID, Due: r.answer.Due})
	if task.Proposed {
		task.Status, task.Closed = api.StatusOpen, false
		return nil
	}
	r.vetAnswer(task)
	if r.approvesPlan() {
		task.Plan = false
	}
	idle := task.Session == nil
	if r.wake(task, r.hold); idle && task.Session != nil {
		task.Session.FollowUp = true
	}
	return nil
}

// approvesPlan reports whether the answer is a pick that ends planning: any but
// those on retries, consent and permissions, whose offers have no author.
func (r reply) approvesPlan() bool { return r.answer.Option != 0 && r.offer.Author != "" }
