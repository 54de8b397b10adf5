package item

import (
	"github.com/intray/intray/server/api"
)

// Patch changes the fields that the actor may change, and names the rest. If
// the patch sets a parent, the board must hold that item and its ancestors.
func (b *Board) Patch(actor api.Actor, id string, in api.Patch) (api.Patched, error) {
	var reply api.Patched
	err := b.play(actor, func(m *move) error {
		it, err := m.find(id)
		if err != nil {
			return err
		}
		if it.Request != nil {
			err = m.mayPatchRequest(it, in)
		} else {
			err = m.mayPatch(it)
		}
		if err != nil {
			return err
		}
		p := patch{move: m, draft: m.edit(id, api.EventUpdated), refused: []api.Refusal{}}
		if err := p.apply(in); err != nil {
			return err
		}
		reply.Refused, reply.Advice = p.refused, m.advisePatch(p.draft, in)
		return nil
	})
	if err != nil {
		return api.Patched{}, err
	}
	reply.Item = b.Items[id].View()
	return reply, nil
}

func (m *move) mayPatch(it *Item) error {
	switch task := TaskOf(m.actor); {
	case m.byPerson():
		return nil
	case task != "" && it.ID != task && it.Parent != task:
		return api.Forbidden("A session changes only its own task, %s, and that task's children.", task)
	case task == "" && it.Filer != m.actor.ID:
		return api.Forbidden("An agent token changes only the items that it filed.")
	}
	return nil
}

// patch is one Patch being applied.
type patch struct {
	*move
	*draft
	refused []api.Refusal
}

// allow reports whether there is no reason against a field, and records the reason if there is.
func (p *patch) allow(field, reason string) bool {
	if reason != "" {
		p.refused = append(p.refused, api.Refusal{Field: field, Reason: reason})
	}
	return reason == ""
}

func (p *patch) apply(in api.Patch) error {
	if p.byPerson() {
		p.action = &Action{By: p.actor.ID}
	}
	// A person who reopens an item may offer on it in the same patch, and an
	// agent that withdraws one takes back the options that it has just sent.
	closing := in.Status != nil && *in.Status == api.StatusDone
	if in.Status != nil && !closing {
		p.setStatus(*in.Status)
	}
	p.texts(in)
	if in.Options != nil && p.allow("options", p.whyNotOptions(p.item, *in.Options)) {
		p.offer(p.item, *in.Options)
	}
	if err := p.settings(in); err != nil {
		return err
	}
	if closing {
		p.setStatus(api.StatusDone)
	}
	if p.item.Proposed && (p.restated != nil || p.steered()) {
		p.item.Offer = nil // so that a yes to the old text is stale
	}
	p.vetEdit(p.draft)
	if p.actor.Kind == api.ActorSession && differing(p.old, p.item) != nil {
		p.progress()
	}
	return nil
}

// outside reports whether an agent is writing to an approved task that is not its session's own.
func (p *patch) outside() bool {
	return !p.byPerson() && p.item.Sponsor != "" && TaskOf(p.actor) != p.item.ID
}

func (p *patch) texts(in api.Patch) {
	it := p.item
	if in.Title != nil && p.mayRewrite("title", *in.Title, it.TitleHeld, p.outside()) {
		it.Title, it.TitleHeld = *in.Title, p.byPerson()
		p.restated = append(p.restated, "title")
	}
	if in.Body != nil && p.mayRewrite("body", *in.Body, it.BodyHeld, p.outside()) {
		it.Body, it.BodyHeld, it.ResultNewer = *in.Body, p.byPerson(), false
		p.restated = append(p.restated, "body")
		p.offerFrom(it, it.Body)
	}
	if in.Result != nil && p.mayRewrite("result", *in.Result, false, false) {
		p.spendByResult(it)
		defer p.writeResult(p.draft, *in.Result) // last, so that its options are the ones that stand
	}
	if in.Note != nil && p.mayRewrite("note", *in.Note, false, false) {
		it.Note = *in.Note
		p.restated = append(p.restated, "note")
		p.offerFrom(it, it.Note)
	}
}

// mayRewrite decides on a text. An edit to what was approved goes to the thread.
func (p *patch) mayRewrite(field, text string, held, frozen bool) bool {
	switch {
	case p.byPerson():
		return true
	case held:
		return p.allow(field, "a person wrote it; use note or result instead")
	case p.shared(p.item):
		return p.allow(field, sharedAsk)
	case frozen:
		p.event.Text = paragraphs(p.event.Text, text)
		return p.allow(field, "a person approved this task as it stood, so the edit went to its thread")
	}
	return true
}

// spendByResult ends the offer that a new result outdates: any but the same session's.
func (m *move) spendByResult(it *Item) {
	if it.Offer != nil && !it.isGate() && (m.actor.Kind != api.ActorSession || it.Offer.Author != m.actor.ID) {
		it.Offer = nil
	}
}

func (m *move) writeResult(d *draft, text string) {
	it := d.item
	it.Result, it.ResultNewer = text, true
	d.restated = append(d.restated, "result")
	if TaskOf(m.actor) == it.ID && it.Session != nil {
		it.Session.WroteResult = true
	}
	m.offerFrom(it, text)
}
