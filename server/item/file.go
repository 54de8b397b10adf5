package item

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

// File creates an item, or gives the open one that it repeats. The board must
// hold the parent, and the open items that have the same key or AskPrint.
func (b *Board) File(actor api.Actor, in api.NewItem) (api.Filed, error) {
	return b.FileFrom(actor, Origin{}, in)
}

// Origin is the person behind a schedule or a hook that may start work without a yes.
type Origin struct {
	Sponsor string
	Quiet   bool // a result with nothing to report stays out of the inbox
}

// FileFrom is File for an actor with an origin.
func (b *Board) FileFrom(actor api.Actor, origin Origin, in api.NewItem) (api.Filed, error) {
	var filed api.Filed
	err := b.play(actor, func(m *move) error {
		m.origin = origin
		it, err := m.compose(in)
		if err != nil {
			return err
		}
		if open := m.repeated(it); open != nil {
			filed.ID, filed.Repeat = open.ID, true
			m.join(open, it)
			return nil
		}
		if err := m.oneAskOnly(it); err != nil {
			return err
		}
		filed.ID, filed.Advice = it.ID, m.adviseNew(it, in)
		d := m.begin(&Item{}, it, api.EventCreated)
		if it.Chain > 0 {
			m.edit(it.Parent, api.EventSettled).item.Spawned++
		}
		if it.Proposed && len(in.Options) > 0 {
			d.event.Text = listOptions(in.Options)
		}
		m.progress()
		return nil
	})
	if err != nil {
		return api.Filed{}, err
	}
	filed.Item = b.Items[filed.ID].View()
	return filed, nil
}

// ParentFor gives the parent that an actor's new item will have.
func ParentFor(actor api.Actor, in api.NewItem) string { return cmp.Or(in.Parent, TaskOf(actor)) }

// compose makes the item that the request describes.
func (m *move) compose(in api.NewItem) (*Item, error) {
	it := &Item{
		ID: m.board.NewID(), CreatedAt: m.board.Now, Filer: m.actor.ID,
		Kind: in.Kind, Status: api.StatusOpen, Title: in.Title, Body: in.Body, Key: in.Key,
		Priority: in.Priority, Project: in.Project, Parent: ParentFor(m.actor, in), Runtime: in.Runtime,
		Plan: in.Plan, Model: in.Model, Effort: in.Effort, Labels: in.Labels,
	}
	if err := m.inherit(it); err != nil {
		return nil, err
	}
	it.Priority = cmp.Or(it.Priority, api.PriorityMedium)
	if it.IsAsk() {
		it.Party = m.party()
	}
	if m.byPerson() {
		it.Owner, it.TitleHeld, it.BodyHeld = m.actor.ID, true, in.Body != ""
	}
	if in.Owner != "" && (m.byPerson() || m.actor == System) {
		it.Owner = in.Owner
	}
	if err := m.assign(it, in.Agent); err != nil {
		return nil, err
	}
	if err := m.schedule(it, in); err != nil {
		return nil, err
	}
	m.offerFrom(it, it.Body)
	if len(in.Options) > 0 && !it.Proposed {
		if why := m.whyNotOptions(it, in.Options); why != "" {
			return nil, api.Invalid("These options are refused: %s.", why)
		}
		m.offer(it, in.Options)
	}
	return it, nil
}

// inherit fills in what a new item takes from its parent.
func (m *move) inherit(it *Item) error {
	if it.Parent == "" {
		return nil
	}
	if task := TaskOf(m.actor); task != "" && it.Parent != task {
		return api.Forbidden("A session files items only under its own task, %s. Leave parent out.", task)
	}
	parent, err := m.find(it.Parent)
	if err != nil {
		return err
	}
	it.Owner, it.Project = parent.Owner, cmp.Or(it.Project, parent.Project)
	if it.IsAsk() {
		it.Priority = cmp.Or(it.Priority, parent.Priority)
		// An outside agent reads its answers from the API, and wakes no session.
		if parent.Kind == api.KindTask && m.actor.Kind != api.ActorAgent {
			it.Askers = []string{parent.ID}
		}
	}
	return nil
}

// oneAskOnly refuses a session's second open ask.
func (m *move) oneAskOnly(it *Item) error {
	if m.actor.Kind != api.ActorSession || !it.IsAsk() {
		return nil
	}
	for _, id := range m.get(it.Parent).Asks {
		if ask := m.get(id); ask.Filer == m.actor.ID && ask.Request == nil && !m.shared(ask) {
			return api.Conflict("This session has an open ask already: %s, “%s”. Rewrite that row instead of adding one.", ask.ID, ask.Title)
		}
	}
	return nil
}

// join adds a repeat's text to the open item's thread, and its task to those that get the answer.
func (m *move) join(open, repeat *Item) {
	if !open.IsAsk() && open.Title == repeat.Title && open.Body == repeat.Body {
		return
	}
	d := m.edit(open.ID, api.EventCommented)
	d.event.Text = paragraphs(repeat.Title, repeat.Body)
	if merges(repeat.options()) && open.subject() == repeat.subject() {
		d.item.Offer = repeat.Offer // it is about this turn's work
	} else if repeat.Offer != nil && !slices.Equal(open.options(), repeat.options()) {
		d.event.Text = paragraphs(d.event.Text, listOptions(repeat.options()))
	}
	for _, task := range repeat.Askers {
		if !slices.Contains(d.item.Askers, task) {
			d.item.Askers = append(d.item.Askers, task)
		}
	}
}

// paragraphs joins the texts that are not empty.
func paragraphs(texts ...string) string {
	return strings.Join(without(texts, func(text string) bool { return text == "" }), "\n\n")
}

// listOptions words options that did not become an offer, for the thread.
func listOptions(options []api.Option) string {
	var list strings.Builder
	list.WriteString("Suggested:\n")
	for i, option := range options {
		fmt.Fprintf(&list, "\n%d. %s", i+1, option.Text)
	}
	return list.String()
}
