package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
	"github.com/intray/intray/web/markdown"
)

// How many bytes of a text are drawn. A link leads to the rest.
const (
	leadBytes    = 64 << 10
	messageBytes = 8 << 10
)

// Thread is an item with a page of its events, newest first, and one session's log.
type Thread struct {
	Frame
	Item     api.Item
	Parent   *api.Item
	Awaited  []api.Row // its open asks, and the items that it starts after
	Steps    []api.Row // of the run that it is, or is a step of
	Agents   []string
	Offered  Offered
	Files    []File
	Preview  *Preview
	Review   Review
	Cursor   string // empty on the newest page
	Events   api.Events
	Sessions []api.Session
	Session  api.Session // the one whose log is shown; zero if none has started
	Log      api.Log

	linked []markdown.File
}

// Passage is one of the long texts in an item or an event.
type Passage struct {
	Name, Text string
}

// ItemPassages gives an item's texts, the weightiest first.
func ItemPassages(item api.Item) []Passage {
	return written(Passage{"result", item.Result}, Passage{"note", item.Note}, Passage{"body", item.Body})
}

// EventPassages gives what an event said. An undo only puts older words back.
func EventPassages(event api.Event) []Passage {
	var texts api.Item
	if change := event.Change; event.Type != api.EventUndone {
		texts = api.Item{Result: value(change.Result), Note: value(change.Note), Body: value(change.Body)}
	}
	passages := append(ItemPassages(texts), Passage{"text", event.Text})
	if event.Answer != nil && event.Type == api.EventAnswered {
		passages = append(passages, Passage{"answer", event.Answer.Text})
	}
	return written(passages...)
}

func written(passages ...Passage) []Passage {
	return slices.DeleteFunc(passages, func(p Passage) bool { return p.Text == "" })
}

func value[T any](pointer *T) (v T) {
	if pointer != nil {
		v = *pointer
	}
	return v
}

// lead is the text that a thread opens with.
type lead struct {
	Passage
	event api.Event // zero if it isn't on this page
}

// lead gives the newest of the item's present texts.
func (t Thread) lead() lead {
	present := ItemPassages(t.Item)
	if len(present) == 0 {
		return lead{}
	}
	for _, event := range t.Events.Events {
		for _, passage := range EventPassages(event) {
			if t.Cursor == "" && slices.Contains(present, passage) {
				return lead{passage, event}
			}
		}
	}
	return lead{Passage: present[0]}
}

// abovePicker gives a text without its Options section, if those are the options in the picker.
func (t Thread) abovePicker(text string) string {
	sameWords := func(a, b api.Option) bool { return a.Text == b.Text }
	if t.Decides && t.Item.Offer != nil && slices.EqualFunc(t.Item.Offer.Options, prose.Options(text), sameWords) {
		return prose.WithoutOptions(text)
	}
	return text
}

// threadURL gives the address of a thread, in the scope of the list that this one was opened from.
func (t Thread) threadURL(id string, pairs ...string) string {
	return t.itemURL(id, append(pairs, "scope", t.scopeParam())...)
}

// textURL gives the address of a whole passage: of an event, or of the item if seq is 0.
func (t Thread) textURL(passage Passage, seq int64) string {
	path := "/items/" + t.Item.ID + "/text/" + passage.Name
	if seq == 0 {
		return t.url(path)
	}
	return t.url(path, "seq", strconv.FormatInt(seq, 10))
}

// state says in a few words where the item stands.
func (t Thread) state() string {
	switch item := t.Item; {
	case item.Failed:
		return "Failed"
	case item.TakenBy != "":
		return t.handling(item.Row)
	case slices.ContainsFunc(t.Awaited, func(ask api.Row) bool { return ask.Permission != nil }):
		return "Waits for permission"
	case item.Session == api.StateRunning && item.Lane == api.LaneWorking:
		return cmp.Or(item.Reason, "Running")
	case item.Reason != "":
		return item.Reason
	case item.Session == api.StateQueued:
		return "Queued"
	case item.Lane == api.LaneLater:
		return "Later"
	case mark(item.Row) != "waits":
		return "Done"
	case item.Owner != "" && item.Owner != t.PersonID:
		return "Waits on " + t.memberName(item.Owner)
	case !t.Decides:
		return "Waits on the team"
	}
	return "Waits on you"
}

// memberName names an owner.
func (t Thread) memberName(id string) string {
	if id == "" {
		return "The team"
	}
	return cmp.Or(t.Frame.memberName(id), "A former member")
}

// mention gives the shortest @name that is the member's alone.
func (t Thread) mention(member api.Member) string {
	name, _, _ := strings.Cut(member.Email, "@")
	for _, other := range t.Members {
		if theirs, _, _ := strings.Cut(other.Email, "@"); other.ID != member.ID && strings.EqualFold(name, theirs) {
			return member.Email
		}
	}
	return name
}

// action gives all of what a permission request asks leave for. Its body has that between two fences.
func (t Thread) action() string {
	fence, rest, _ := strings.Cut(t.Item.Body, "\n")
	return strings.TrimSuffix(rest, "\n"+fence)
}
