package item

import (
	"net/http"
	"time"

	"github.com/intray/intray/server/api"
)

// Board is the part of a workspace that a batch of commands works on. Each of
// its rules changes all that it should or, with an error, nothing.
type Board struct {
	Now   time.Time
	Seq   int64 // the workspace's latest sequence
	NewID func() string

	// Items holds those that the commands name, the task of any session among
	// their actors, all that is Related, and the Neighbours of those.
	Items map[string]*Item
	// Hosts holds the sponsors who have an unshared worker, or no shared one to rely on. It need only cover
	// the tasks that a teammate is writing to.
	Hosts map[string]bool
	// Departed holds those tasks' sponsors and owners who have left the workspace.
	Departed map[string]bool
	// Autonomous holds the projects whose sessions start tasks without a yes.
	Autonomous map[string]bool
	// Checkpoints holds the commit of the checkpoint of each task whose session ends with a Failure, or while it OffersMerge.
	Checkpoints map[string]string
	// Agents holds the named agents that the commands name.
	Agents map[string]api.Agent
	// Agreed holds them as sponsors last agreed to them, for work that starts without its sponsor.
	Agreed map[Agreement]api.Agent

	Outcome
}

// NewBoard gives an empty board.
func NewBoard(newID func() string) *Board {
	return &Board{
		NewID: newID, Items: map[string]*Item{}, Hosts: map[string]bool{}, Departed: map[string]bool{}, Autonomous: map[string]bool{},
		Checkpoints: map[string]string{}, Agents: map[string]api.Agent{}, Agreed: map[Agreement]api.Agent{},
	}
}

// Outcome is what the rules have produced, in order.
type Outcome struct {
	Events   []Event
	Answers  []Answer
	Receipts []Receipt
	Runs     []Run
}

// System is the actor of what the server does by itself.
var System = api.Actor{Kind: api.ActorSystem, ID: "intray", Name: "Intray"}

// move is one rule at work. It changes copies, which reach the board only if
// the rule succeeds.
type move struct {
	Outcome
	board    *Board
	actor    api.Actor
	drafts   []*draft
	action   *Action       // set if a person can undo the move
	hold     time.Duration // how long no agent may act on it
	origin   Origin
	cascaded bool // settling has ended an item, whose waiters must be settled too
}

// draft is an item being changed, and the makings of its event.
type draft struct {
	old, item *Item
	event     Event
	restated  []string // fields that the event holds even if their value is the same
	landed    bool     // the task's work has just been merged
}

// play runs a rule that may refuse, behind the fence.
func (b *Board) play(actor api.Actor, rule func(*move) error) error {
	if actor.Kind == api.ActorSession && !b.holds(actor.ID) {
		return api.Refuse(http.StatusUnauthorized, "This session has ended, so it can change nothing. Stop working.")
	}
	m := b.move(actor)
	if err := rule(m); err != nil {
		return err
	}
	m.commit()
	return nil
}

func (b *Board) move(actor api.Actor) *move { return &move{board: b, actor: actor} }

// get gives an item as the move has it so far, or nil. It must not be modified.
func (m *move) get(id string) *Item {
	if d := m.drafted(id); d != nil {
		return d.item
	}
	return m.board.Items[id]
}

// find is get for an id that came from the caller.
func (m *move) find(id string) (*Item, error) {
	if it := m.get(id); it != nil {
		return it, nil
	}
	return nil, api.NotFound("item", id)
}

func (m *move) drafted(id string) *draft {
	for _, d := range m.drafts {
		if d.item.ID == id {
			return d
		}
	}
	return nil
}

// edit gives an item to change. The first reason given names its event.
func (m *move) edit(id string, why api.EventType) *draft {
	if d := m.drafted(id); d != nil {
		return d
	}
	old := m.board.Items[id]
	return m.begin(old, old.clone(), why)
}

func (m *move) begin(old, it *Item, why api.EventType) *draft {
	d := &draft{old: old, item: it, event: Event{Type: why, Actor: m.actor, At: m.board.Now}}
	m.drafts = append(m.drafts, d)
	return d
}

func (m *move) byPerson() bool { return m.actor.Kind == api.ActorPerson }

// commit settles the touched items, and gives each that changed one sequence and one event.
func (m *move) commit() {
	m.settle()
	b := m.board
	m.drafts = without(m.drafts, func(d *draft) bool {
		return d.event.Text == "" && d.event.Answer == "" && d.restated == nil && differing(d.old, d.item) == nil
	})
	for _, d := range m.drafts {
		b.Seq++
		d.event.Seq = b.Seq
		if m.action != nil {
			m.action.Marks = append(m.action.Marks, Mark{Item: d.item.ID, Seq: b.Seq})
		}
	}
	for _, d := range m.drafts {
		m.seal(d)
		b.Items[d.item.ID] = d.item
		b.Events = append(b.Events, d.event)
	}
	b.Answers = append(b.Answers, m.Answers...)
	b.Receipts = append(b.Receipts, m.Receipts...)
	b.Runs = append(b.Runs, m.Runs...)
}

// seal completes a draft's event, once it has its sequence.
func (m *move) seal(d *draft) {
	it, event := d.item, &d.event
	if it.Born == 0 {
		it.Born = event.Seq
	}
	if it.Lane != d.old.Lane {
		it.Entered = event.Seq
	}
	if m.action != nil {
		it.Last = m.action
	}
	changed := append(differing(d.old, it), d.restated...)
	event.Change = it.pick(changed)
	if m.action != nil {
		event.Was = d.old.pick(changed)
	}
	it.Seq, it.UpdatedAt = event.Seq, event.At
	event.Item = it
}
