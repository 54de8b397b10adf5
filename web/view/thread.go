package view

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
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
	Parent   *api.Row
	Cursor   string // empty on the newest page
	Events   api.Events
	Sessions []api.Session
	Session  api.Session // the one whose log is shown; zero if none has started
	Log      api.Log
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
	if t.Item.Offer != nil && slices.EqualFunc(t.Item.Offer.Options, prose.Options(text), sameWords) {
		return prose.WithoutOptions(text)
	}
	return text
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
	if mark(t.Item.Row) == "waits" {
		return cmp.Or(t.Item.Reason, "Waits on you")
	}
	return cmp.Or(progress(t.Item.Row), "Done")
}
