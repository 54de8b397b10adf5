package stream

import (
	"sync"
	"time"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// Topics that can be watched, besides an item's id.
const (
	// TopicQueue is woken when a task is waiting for a worker.
	TopicQueue = "queue"
	// TopicErrands is woken when a preview or a pull request has changed.
	TopicErrands = "errands"
	topicAll     = "all"
	topicNews    = "news"
)

// keepBytes bounds a feed's recent changes. A stream that falls further behind reads the ledger.
const keepBytes = 1 << 20

// roundPerStream, times the number of streams, is the least time between two
// rounds. A change after a quiet spell is sent at once.
const roundPerStream = 50 * time.Microsecond

// feed is one workspace's latest changes, and those who watch them.
type feed struct {
	workspaceID string

	mu      sync.Mutex
	started bool  // head is known
	head    int64 // watchers have been woken for everything up to here
	goal    int64 // the highest sequence heard of
	reading bool  // a goroutine is reading the ledger towards the goal
	used    bool  // watched since the last poll
	watches map[string]map[*watch]struct{}

	// The encoded changes that end at head, kept only while there are streams.
	recent      [][]byte
	recentAt    []time.Time
	recentBytes int

	// Streams are served in rounds, so that they share frames and each write carries more.
	shown  int64           // the head at the last round
	frames map[int64]frame // built in this round, by the sequence that they follow
	paused bool            // until the next round may start
}

func newFeed(workspaceID string) *feed {
	return &feed{workspaceID: workspaceID, watches: map[string]map[*watch]struct{}{}, frames: map[int64]frame{}}
}

// watch is one waiter's interest in a topic.
type watch struct {
	feed  *feed
	topic string
	woken chan struct{} // holds at most one signal, so waking never blocks
	ears  *ears         // of a stream
}

func (f *feed) watch(topic string, ears *ears) (w *watch, started bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	w = &watch{feed: f, topic: topic, ears: ears, woken: make(chan struct{}, 1)}
	if f.watches[topic] == nil {
		f.watches[topic] = map[*watch]struct{}{}
	}
	f.watches[topic][w], f.used = struct{}{}, true
	return w, f.started
}

func (w *watch) close() {
	f := w.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	if delete(f.watches[w.topic], w); len(f.watches[w.topic]) == 0 {
		delete(f.watches, w.topic)
	}
}

func (f *feed) start(head int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.started {
		f.started, f.head, f.shown = true, head, head
	}
}

// abandoned reports whether nobody has watched since it was last asked.
func (f *feed) abandoned() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	used := f.used
	f.used = len(f.watches) > 0
	return !used
}

// add takes the events that follow on from the head, and wakes their watchers.
func (f *feed) add(events []item.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	before, queued := f.head, false
	for _, event := range events {
		if !f.started || event.Seq != f.head+1 {
			continue
		}
		f.head++
		f.keep(event)
		f.wake(event.Item.ID)
		queued = queued || event.Item.Queued()
	}
	if queued {
		f.wake(TopicQueue)
	}
	if f.head > before {
		f.round()
	}
}

// round shows the streams what is new, unless the last round was too recent.
func (f *feed) round() {
	if f.paused || f.shown == f.head {
		return
	}
	f.shown = f.head
	clear(f.frames)
	f.wake(topicAll)
	f.nudge("")
	if streams := len(f.watches[topicAll]); streams > 1 {
		f.paused = true
		time.AfterFunc(time.Duration(streams)*roundPerStream, func() {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.paused = false
			f.round()
		})
	}
}

func (f *feed) keep(event item.Event) {
	// Rows from before a redaction must be read again.
	if f.watches[topicAll] == nil || event.Type == api.EventRedacted {
		f.recent, f.recentAt, f.recentBytes = nil, nil, 0
		clear(f.frames)
		return
	}
	encoded := encode(event)
	f.recent, f.recentAt, f.recentBytes = append(f.recent, encoded), append(f.recentAt, event.At), f.recentBytes+len(encoded)
	for f.recentBytes > keepBytes {
		f.recentBytes -= len(f.recent[0])
		f.recent[0], f.recent, f.recentAt = nil, f.recent[1:], f.recentAt[1:]
	}
}

func (f *feed) wake(topic string) {
	for w := range f.watches[topic] {
		select {
		case w.woken <- struct{}{}:
		default:
		}
	}
}

// frameAfter gives the next frame from memory, which is empty if there is
// nothing newer. It reports false if the cursor is older than the feed remembers.
func (f *feed) frameAfter(cursor int64) (frame, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	forgotten := f.head - int64(len(f.recent))
	switch {
	case cursor >= f.shown:
		return frame{}, true
	case cursor < forgotten:
		return frame{}, false
	}
	next, built := f.frames[cursor]
	if !built {
		if next = newFrame(cursor, f.recent[cursor-forgotten:f.shown-forgotten]); len(f.frames) < keepBytes/maxFrame {
			f.frames[cursor] = next
		}
	}
	next.at = f.recentAt[cursor-forgotten]
	return next, true
}

// beginRead notes that a sequence exists, and reports whether the caller should start reading towards it.
func (f *feed) beginRead(seq int64) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.goal = max(f.goal, seq)
	if f.reading || !f.started || f.head >= f.goal {
		return false
	}
	f.reading = true
	return true
}

// nextRead gives the reader its position, or ends the reading if it has arrived or can't go on.
func (f *feed) nextRead(able bool) (after int64, behind bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reading = able && f.head < f.goal
	return f.head, f.reading
}
