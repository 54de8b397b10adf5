package stream

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// Topics that can be watched, besides an item's id.
const (
	// TopicQueue is woken when a task is waiting for a worker. Waking a worker's id wakes its claims alone.
	TopicQueue = "queue"
	// TopicErrands is woken when a preview or a pull request has changed.
	TopicErrands = "errands"
	topicAll     = "all"
	topicNews    = "news"
)

// A feed keeps this much of its recent frames, and more for many streams, whose
// rounds are longer. A stream that falls further behind reads the ledger.
const keepBytes, keepPerStream = 1 << 20, 1 << 10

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
	offered map[string]bool // queued tasks that not every claim has been woken for

	// Streams are served in rounds, so that they share frames and each write carries more.
	shown       int64        // the head at the last round
	paused      bool         // until the next round may start
	unshown     []item.Event // for the next round, and ending at head
	recent      []frame      // kept only while there are streams
	recentBytes int
}

func newFeed(workspaceID string) *feed {
	return &feed{workspaceID: workspaceID, watches: map[string]map[*watch]struct{}{}}
}

// watch is one waiter's interest in some topics.
type watch struct {
	feed   *feed
	topics []string
	woken  chan struct{} // holds at most one signal, so waking never blocks
	ears   *ears         // of a stream
}

func (f *feed) watch(topics []string, ears *ears) (w *watch, started bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	w = &watch{feed: f, topics: topics, ears: ears, woken: make(chan struct{}, 1)}
	for _, topic := range topics {
		if f.watches[topic] == nil {
			f.watches[topic] = map[*watch]struct{}{}
		}
		f.watches[topic][w], f.used = struct{}{}, true
	}
	return w, f.started
}

func (w *watch) close() {
	f := w.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, topic := range w.topics {
		if delete(f.watches[topic], w); len(f.watches[topic]) == 0 {
			delete(f.watches, topic)
		}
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
	before, errands := f.head, false
	for _, event := range events {
		if !f.started || event.Seq != f.head+1 {
			continue
		}
		f.head++
		f.keep(event)
		f.wake(event.Item.ID)
		f.offer(event)
		errands = errands || event.Item.HasErrand()
	}
	if errands {
		f.wake(TopicErrands)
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
	streams := len(f.watches[topicAll])
	for _, next := range frames(f.unshown) {
		f.recent, f.recentBytes = append(f.recent, next), f.recentBytes+next.size
	}
	for f.recentBytes > keepBytes+streams*keepPerStream {
		f.recentBytes -= f.recent[0].size
		f.recent[0], f.recent = frame{}, f.recent[1:]
	}
	f.shown, f.unshown = f.head, nil
	f.wake(topicAll)
	f.nudge("")
	if streams > 1 {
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
		f.unshown, f.recent, f.recentBytes = nil, nil, 0
		return
	}
	f.unshown = append(f.unshown, event)
}

func (f *feed) wake(topic string) { f.wakeSome(topic, math.MaxInt) }

// wakeSome wakes up to most of a topic's watchers, picked at random.
func (f *feed) wakeSome(topic string, most int) {
	for w := range f.watches[topic] {
		if most--; most < 0 {
			return
		}
		select {
		case w.woken <- struct{}{}:
		default:
		}
	}
}

// frameAfter gives the kept frame that follows a cursor. If there is none, it has
// no wire, and says through which sequence the stream must read the ledger instead.
func (f *feed) frameAfter(cursor int64) frame {
	f.mu.Lock()
	defer f.mu.Unlock()
	i, kept := slices.BinarySearchFunc(f.recent, cursor, func(f frame, cursor int64) int { return cmp.Compare(f.after, cursor) })
	switch {
	case kept:
		return f.recent[i]
	case i < len(f.recent):
		return frame{through: f.recent[i].after}
	}
	return frame{through: f.shown}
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
