package item

import (
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
)

// Offer is a set of options and who wrote them.
type Offer struct {
	api.Offer
	Author string `json:"author,omitempty"` // the actor's id; empty if the server made it
	Party  string `json:"party,omitempty"`  // whose words they are
}

// Spent is the answer that last spent an offer, for telling whoever picks late.
type Spent struct {
	Offer string `json:"offer"`
	By    string `json:"by"`
	Text  string `json:"text"`
}

const maxSpentText = 200 // bytes

// yes is the option that agrees, in each offer that the server makes.
const yes = 1

// serverOffer makes a choice of two, of which the second may close the item.
func (m *move) serverOffer(agree, refuse string, refusal api.Action) *Offer {
	return &Offer{Offer: api.Offer{ID: m.board.NewID(), Options: []api.Option{
		{Text: agree, Action: api.ActionReply},
		{Text: refuse, Action: refusal},
	}}}
}

func (m *move) proposalOffer() *Offer { return m.serverOffer("Run", "Decline", api.ActionClose) }

// liveOffer is the offer that a pick lands on. A request for consent covers the item's own.
func (it *Item) liveOffer() *Offer {
	if it.needsConsent() {
		return it.Unvetted.Offer
	}
	if it.isGate() && it.waits() {
		return nil
	}
	return it.Offer
}

// offer replaces an item's options, or withdraws them if there are none. New
// options on an answered ask open it again.
func (m *move) offer(it *Item, options []api.Option) {
	if len(options) == 0 {
		it.Offer = nil
		return
	}
	it.Offer = &Offer{
		Offer:  api.Offer{ID: m.board.NewID(), Options: options},
		Author: m.actor.ID, Party: m.party(),
	}
	if it.IsAsk() {
		it.Status = api.StatusOpen
	}
}

// offerFrom makes an offer of a text's Options section, if it has one.
func (m *move) offerFrom(it *Item, text string) {
	if it.Proposed || it.Closed || it.isGate() {
		return
	}
	if options := prose.Options(text); len(options) > 0 {
		m.offer(it, options)
	}
}

// whyNotOptions gives the reason that the actor can't put these options on the item, if any.
func (m *move) whyNotOptions(it *Item, options []api.Option) string {
	switch {
	case it.Closed:
		return "a person closed this item"
	case it.Proposed:
		return "a proposal's options are Run and Decline; file a question to offer others"
	case it.isGate():
		return "a gate's options are its workflow's"
	case m.shared(it):
		return sharedAsk
	case merges(options):
		return m.whyNotMerge(it)
	}
	return ""
}

// options gives the item's own options.
func (it *Item) options() []api.Option {
	if it.Offer == nil {
		return nil
	}
	return it.Offer.Options
}

// stalePick explains why the named offer can't be picked from.
func (it *Item) stalePick(offer string) error {
	switch spent := it.Spent; {
	case spent != nil && spent.Offer == offer:
		return api.Conflict("%s already answered: “%s”. Reply in words to add to that.", spent.By, spent.Text)
	case spent != nil:
		return api.Conflict("Those options are gone. The last answer was from %s: “%s”. Look at the item again.", spent.By, spent.Text)
	default:
		return api.Conflict("Those options were replaced or withdrawn. Look at the item again.")
	}
}

// Approval names the kind of approval that the item's live offer asks for, if it asks for one.
func (it *Item) Approval() string {
	switch {
	case it.needsConsent():
		return "consent"
	case it.Request != nil:
		return "permission"
	case it.Proposed:
		return "proposal"
	case it.Guard != nil:
		return it.Guard.Topic
	}
	return ""
}
