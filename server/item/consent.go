package item

import (
	"reflect"
	"slices"

	"github.com/intray/intray/server/api"
)

// Unvetted is what teammates have put into a task without its sponsor's yes.
// Shared workers run the task regardless; the sponsor's own machine does not.
type Unvetted struct {
	Answers []string `json:"answers,omitempty"`
	Work    bool     `json:"work,omitempty"`  // the checkpoint has their commits
	Was     *Wording `json:"was,omitempty"`   // the task before teammates edited it
	Offer   *Offer   `json:"offer,omitempty"` // the request for a yes; nil if only shared workers could run it
}

// Wording is the part of a task that says what runs and where.
type Wording struct {
	Title   string `json:"title"`
	Body    string `json:"body,omitempty"`
	Project string `json:"project,omitempty"`
	Runtime string `json:"runtime"`
	Model   string `json:"model,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Plan    bool   `json:"plan,omitempty"`
}

func (it *Item) wording() Wording {
	return Wording{it.Title, it.Body, it.Project, it.Runtime, it.Model, it.Agent, it.Plan}
}

// Host is the person whose unshared workers may claim the task, or empty.
func (it *Item) Host() string {
	if it.Unvetted != nil {
		return ""
	}
	return it.Sponsor
}

// vetting reports whether the task holds teammates' words and is not running on a shared worker.
func (it *Item) vetting() bool {
	return it.Unvetted != nil && it.Session != nil && !it.Session.Shared
}

func (it *Item) needsConsent() bool { return it.vetting() && it.Unvetted.Offer != nil }

// Withholds reports whether an answer must be kept from the task's session.
func (it *Item) Withholds(answer string) bool {
	return it.vetting() && slices.Contains(it.Unvetted.Answers, answer)
}

// Briefed gives the wording that the task's session may be told.
func (it *Item) Briefed() Wording {
	if it.vetting() && it.Unvetted.Was != nil {
		return *it.Unvetted.Was
	}
	return it.wording()
}

// unvet marks a task as holding a teammate's words. Each time, the request for
// a yes is new, so that it covers only what the sponsor could see.
func (m *move) unvet(task *Item) *Unvetted {
	if task.Unvetted == nil {
		task.Unvetted = &Unvetted{}
	}
	if m.board.Hosts[task.Sponsor] {
		task.Unvetted.Offer = m.serverOffer("Run it on my machine", "Drop what teammates added", api.ActionReply)
	}
	return task.Unvetted
}

func (m *move) byTeammate(task *Item) bool {
	return m.byPerson() && task.Sponsor != "" && task.Sponsor != m.actor.ID && !m.board.Departed[task.Sponsor]
}

// steered reports whether the draft changes the item's wording.
func (d *draft) steered() bool { return d.old.wording() != d.item.wording() }

// mixed is the party of an ask that several have written.
const mixed = "*"

// party says whose words the actor's are. A session's are its sponsor's.
func (m *move) party() string {
	if task := TaskOf(m.actor); task != "" {
		return m.get(task).Sponsor
	}
	return m.actor.ID
}

// vetEdit notes who has changed an item's wording.
func (m *move) vetEdit(d *draft) {
	switch it := d.item; {
	case !d.steered():
	case it.IsAsk() && it.Party != m.party():
		it.Party = mixed
	case m.byTeammate(it):
		if unvetted := m.unvet(it); unvetted.Was == nil {
			unvetted.Was = new(d.old.wording())
		}
	case it.Unvetted != nil && it.Unvetted.Was != nil:
		// Dropping what teammates added must keep what the sponsor has written since.
		was := *it.Unvetted.Was
		kept, old, now := reflect.ValueOf(&was).Elem(), reflect.ValueOf(d.old.wording()), reflect.ValueOf(it.wording())
		for i := range kept.NumField() {
			if !old.Field(i).Equal(now.Field(i)) {
				kept.Field(i).Set(now.Field(i))
			}
		}
		it.Unvetted.Was = &was
	}
}

// vetAnswer notes a teammate's answer, unless it is only a pick among what the task's own side wrote.
func (r reply) vetAnswer(task *Item) {
	if !r.byTeammate(task) {
		return
	}
	own := func(party string) bool { return party == "" || party == task.Sponsor }
	if r.words != "" || !own(r.offer.Party) || !own(r.get(r.answer.Item).Party) {
		unvetted := r.unvet(task)
		unvetted.Answers = append(unvetted.Answers, r.answer.ID)
	}
}

// consent is the sponsor's pick on teammates' words. It can't be undone.
func (r reply) consent(task *Item) error {
	if r.actor.ID != task.Sponsor {
		return api.Forbidden("This task would run on its sponsor's own machine, so only they can decide.")
	}
	unvetted := task.Unvetted
	task.Unvetted, r.action.Final = nil, true
	task.Spent = &Spent{Offer: r.offer.ID, By: r.actor.Name, Text: r.picked.Text}
	if r.answer.Option != yes {
		r.drop(task, unvetted)
	}
	if r.words != "" {
		return r.send(task)
	}
	r.answer.Receipt = api.ReceiptHandled
	if task.Queued() && task.Session.Due.Before(r.answer.Due) && r.hold > 0 {
		task.Session.Due = r.answer.Due
	}
	return nil
}

// drop takes teammates' words out of a task.
func (m *move) drop(task *Item, unvetted *Unvetted) {
	if unvetted.Work {
		task.Reviewed = ""
	}
	if was := unvetted.Was; was != nil {
		task.Title, task.Body, task.Project, task.Runtime = was.Title, was.Body, was.Project, was.Runtime
		task.Model, task.Agent, task.Plan = was.Model, was.Agent, was.Plan
	}
	for _, answer := range unvetted.Answers {
		m.withdraw(task, answer)
	}
}
