package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

// entry is an event as the conversation tells it.
type entry struct {
	api.Event
	deed     string // what its actor did
	passages []Passage
}

var receipts = map[api.Receipt]string{
	api.ReceiptQueued:    "Queued for the agent",
	api.ReceiptDelivered: "Delivered",
	api.ReceiptHandled:   "Handled",
	api.ReceiptWithdrawn: "Withdrawn",
}

// conversation gives the events that are worth a line, without repeating the lead.
func (t Thread) conversation(lead lead) []entry {
	var entries []entry
	for _, event := range t.Events.Events {
		e := entry{event, t.deed(event), EventPassages(event)}
		if event.Seq == lead.event.Seq {
			e.passages = slices.DeleteFunc(e.passages, func(p Passage) bool { return p == lead.Passage })
			if len(entries) > 0 && len(e.passages) == 0 {
				e.deed = cmp.Or(e.deed, "wrote the message at the top")
			} else if len(e.passages) == 0 {
				continue
			}
		}
		if e.deed != "" || len(e.passages) > 0 {
			entries = append(entries, e)
		}
	}
	return entries
}

func (t Thread) deed(event api.Event) string {
	switch event.Type {
	case api.EventCreated:
		return "filed this"
	case api.EventAnswered:
		return "answered"
	case api.EventCommented:
		return "commented"
	case api.EventRedacted:
		return "redacted text"
	case api.EventClosed:
		return "closed this"
	case api.EventUndone:
		return "undid their last action"
	case api.EventClaimed:
		return "started a session"
	case api.EventFinished:
		return "ended the session"
	case api.EventUpdated:
		return t.edits(event.Change)
	default:
		return ""
	}
}

// edits names the changes that no passage shows.
func (t Thread) edits(change api.Fields) string {
	var said []string
	note := func(changed bool, words string) {
		if changed {
			said = append(said, words)
		}
	}
	note(change.Title != nil, "retitled this “"+value(change.Title)+"”")
	note(change.Status != nil, "marked it "+string(value(change.Status)))
	note(change.Priority != nil, "set the priority to "+string(value(change.Priority)))
	note(change.Project != nil, "moved it to "+cmp.Or(value(change.Project), "no project"))
	note(change.Runtime != nil, "set the runtime to "+value(change.Runtime))
	note(value(change.Owner) != "", "assigned it to "+t.memberName(value(change.Owner)))
	note(change.Owner != nil && *change.Owner == "", "handed it to the team")
	return strings.Join(said, ", ")
}
