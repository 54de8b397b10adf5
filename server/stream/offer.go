package stream

import (
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// One worker gets each task, so a task wakes only a few of the claims that might
// take it. That is a guess: if the task is still queued after offerFor, all are woken.
const (
	offerTo  = 3
	offerFor = 50 * time.Millisecond
)

const topicShared = "shared"

// topicsOf gives all that wakes a long poll. A claim is also woken under its
// worker's id, and with the others that serve the same people.
func topicsOf(who auth.Principal, topic string) []string {
	switch {
	case topic != TopicQueue:
		return []string{topic}
	case who.Shared:
		return []string{topic, who.ID, topicShared}
	}
	return []string{topic, who.ID, who.PersonID}
}

// offer wakes the claims that a change concerns.
func (f *feed) offer(event item.Event) {
	task := event.Item
	if f.watches[TopicQueue] == nil {
		return
	}
	if !task.Queued() {
		delete(f.offered, task.ID)
		if event.Type == api.EventClaimed && task.Session != nil {
			f.wake(task.Session.Worker) // it may have lost the reply, and be asking again
		}
		return
	}
	f.wake(task.Worker)
	f.wakeSome(task.Host(), offerTo)
	f.wakeSome(topicShared, offerTo)
	if f.offered == nil {
		f.offered = map[string]bool{}
		time.AfterFunc(offerFor, f.offerToAll)
	}
	f.offered[task.ID] = true
}

func (f *feed) offerToAll() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.offered) > 0 {
		f.wake(TopicQueue)
	}
	f.offered = nil
}
