package stream

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/streamdb"
	"github.com/intray/intray/server/api"
)

const (
	signalChannel = "intray_signals"
	keepSignals   = 16                     // that a stream has yet to send; it misses any more
	newsGap       = 200 * time.Millisecond // between two events of a news stream
)

// signal is word of something outside the ledger: an event for streams, or a topic to wake.
type signal struct {
	WorkspaceID string     `json:"w"`
	Topic       string     `json:"t,omitempty"`
	Person      string     `json:"p,omitempty"`
	Event       string     `json:"e,omitempty"`
	Data        api.Signal `json:"d"`
}

// Signal sends an event, on every replica, to one person's streams or else to
// every browser's. It is not replayed, so a client may miss it.
func (h *Hub) Signal(ctx context.Context, workspaceID, personID, event string, data api.Signal) error {
	return h.notify(ctx, signal{WorkspaceID: workspaceID, Person: personID, Event: event, Data: data})
}

// Wake has the long polls on a topic look again, on every replica.
func (h *Hub) Wake(ctx context.Context, workspaceID, topic string) error {
	wake := signal{WorkspaceID: workspaceID, Topic: topic}
	h.deliver(&wake) // at once, and also while this replica isn't listening
	return h.notify(ctx, wake)
}

func (h *Hub) notify(ctx context.Context, s signal) error {
	payload, err := json.Marshal(s)
	if err == nil {
		err = streamdb.New(h.pool).Notify(ctx, signalChannel, []string{string(payload)})
	}
	if err != nil {
		return fmt.Errorf("signal the replicas: %w", err)
	}
	return nil
}

func (h *Hub) hearSignal(payload string) {
	if s := new(signal); json.Unmarshal([]byte(payload), s) == nil {
		h.deliver(s)
	}
}

func (h *Hub) deliver(s *signal) {
	f := h.feed(s.WorkspaceID)
	if f == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if s.Topic != "" {
		f.wake(s.Topic)
		return
	}
	for w := range f.watches[topicAll] {
		if who := w.ears.who; s.Person == "" && who.Kind == auth.KindBrowser || s.Person == who.PersonID && who.IsPerson() {
			w.ears.hear(s)
		}
	}
	if s.Person != "" {
		f.nudge(s.Person)
	}
}

// nudge tells one person's news streams, or everybody's, that the workspace has changed.
func (f *feed) nudge(personID string) {
	for w := range f.watches[topicNews] {
		if who := w.ears.who; personID == "" || personID == who.PersonID {
			w.ears.hear(&signal{Event: api.NewsEvent, Data: api.Signal{Workspace: who.Workspace}})
		}
	}
}

// ears is how a stream hears signals.
type ears struct {
	who   auth.Principal
	heard chan *signal
}

func newEars(who auth.Principal) *ears { return &ears{who, make(chan *signal, keepSignals)} }

func (e *ears) hear(s *signal) {
	select {
	case e.heard <- s:
	default:
	}
}
