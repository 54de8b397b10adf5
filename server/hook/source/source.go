// Package source knows the senders of webhooks: how each proves itself, and
// which row each of its events describes. It does no I/O.
package source

import (
	"cmp"
	"crypto/sha256"
	"net/http"
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

const maxName = 200 // characters in an event's name or a delivery's id

// Source is one kind of sender.
type Source struct {
	Name, Label  string
	IssuesSecret bool     // the sender makes the secret, once it has the URL
	Touchy       bool     // it never retries, and switches a hook off after a few refusals
	Setup        []string // what to do at the sender
	Defaults     []string // the events that make rows unless a hook names others; nil for all

	proofs       []proof  // any one will do
	idHeaders    []string // the first that is set holds the delivery's id
	uniqueBodies bool     // no two events have the same body, so a copy is known under any id, which is not signed
	// An event's name is the value of eventHeader, if there is one, and then what eventParts say.
	eventHeader string
	eventParts  []string
	subjects    map[string]subject // by the first part of an event's name; "" for any other
}

// subject is a kind of thing that events are about, such as an issue.
type subject struct {
	title, body, key string                // templates
	over             map[string][]string   // the thing is resolved if a path has one of these values
	failures         bool                  // its row tells of a failure, which an event that would make no row says nothing about
	narrow           func(Payload) Payload // if set, drops what templates should not see
}

// All lists the sources, the default first.
func All() []Source { return []Source{generic, github, gitlab, linear, sentry, alertmanager} }

// Find gives the source of a name, or the default for none.
func Find(name string) (Source, error) {
	var names []string
	for _, s := range All() {
		if s.Name == name || name == "" {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return Source{}, api.Invalid("%.40q is not a source. Use one of %s.", name, strings.Join(names, ", "))
}

// Receipts gives a hash of each thing that a sender keeps the same when it sends a delivery again.
func (s Source) Receipts(header http.Header, body []byte) (receipts [][]byte) {
	add := func(same []byte) { receipts = append(receipts, new(sha256.Sum256(same))[:]) }
	for _, name := range s.idHeaders {
		if id := header.Get(name); id != "" {
			add([]byte(id))
			break
		}
	}
	if s.uniqueBodies {
		add(body)
	}
	return receipts
}

// Event names what happened, from the general to the particular: issues.labeled.bug.
func (s Source) Event(header http.Header, p Payload) string {
	parts := []string{header.Get(s.eventHeader)}
	for _, part := range s.eventParts {
		parts = append(parts, p.render(part))
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return cmp.Or(api.Line(strings.ToLower(strings.Join(parts, ".")), maxName), "unknown")
}

// Draft says what a hook makes of an event.
func (s Source) Draft(hook api.Hook, event string, p Payload) api.Draft {
	kind, _, _ := strings.Cut(event, ".")
	about, known := s.subjects[kind]
	if !known {
		about = s.subjects[""]
	}
	if about.narrow != nil {
		p = about.narrow(p)
	}
	d := api.Draft{Event: event, Key: p.renderFirst(hook.Key, about.key), Body: p.renderFirst(hook.Body, about.body)}
	title := p.renderFirst(hook.Title, about.title)
	firstLine, _, _ := strings.Cut(strings.TrimSpace(d.Body), "\n")
	if d.Body == "" && p.render(about.title) == "" {
		d.Body = p.whole()
	}
	d.Title = cmp.Or(api.Line(title, api.MaxTitle), api.Line(firstLine, api.MaxTitle), api.Line(hook.Name+": "+event, api.MaxTitle))

	if p.broken {
		d.Caveat = "The body is not valid JSON, so none of its fields was read."
	}

	wanted := hook.Events
	if len(wanted) == 0 {
		wanted = s.Defaults
	}
	switch {
	case d.Key != "" && about.isOver(p):
		d.Effect = api.EffectResolve
	case wanted == nil || slices.ContainsFunc(wanted, func(name string) bool { return strings.HasPrefix(event+".", name+".") }):
		d.Effect = api.EffectFile
	case d.Key != "" && known && !about.failures:
		d.Effect = api.EffectUpdate
	default:
		d.Effect = api.EffectIgnore
	}
	return d
}

func (about subject) isOver(p Payload) bool {
	for path, values := range about.over {
		if slices.Contains(values, strings.ToLower(p.render("{{"+path+"}}"))) {
			return true
		}
	}
	return false
}
