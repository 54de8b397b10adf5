package item

import (
	"cmp"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
)

// adviseNew tells an agent what to mend in an item that it has filed.
func (m *move) adviseNew(it *Item, in api.NewItem) []api.Advice {
	if m.byPerson() {
		return nil
	}
	advice := prose.Advise(it.Title, it.Body, it.options())
	if it.Proposed && len(in.Options) > 0 {
		advice = append(advice, api.Advice{Rule: "proposal", Message: "A proposed task offers only Run and Decline, so these options went to its thread. File a question to offer them."})
	}
	return advice
}

// advisePatch tells an agent what to mend in what it has just written.
func (m *move) advisePatch(d *draft, in api.Patch) []api.Advice {
	advice := []api.Advice{}
	if m.byPerson() {
		return advice
	}
	it := d.item
	var text string
	if written := cmp.Or(in.Result, in.Body, in.Note); written != nil {
		text = *written
	}
	var options []api.Option
	if it.Offer != d.old.Offer {
		options = it.options()
	}
	advice = append(advice, prose.Advise(it.Title, text, options)...)
	if d.old.IsOpen() && !it.IsOpen() && (!it.TitleHeld && prose.Asks(it.Title) || !it.BodyHeld && prose.Asks(it.Body)) {
		advice = append(advice, api.Advice{Rule: "stale", Message: "The item is done, but its title or body still asks something. Rewrite it to say what happened."})
	}
	return advice
}
