package stream

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

func TestATaskWakesAFewClaimsAndAllOnlyIfItStaysQueued(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		f := newFeed("workspace")
		f.start(0)
		claims := map[string]*watch{}
		for i := range 100 {
			who := auth.Principal{ID: fmt.Sprint("worker", i), Member: auth.Member{PersonID: fmt.Sprint("person", i)}, Shared: i >= 50}
			claims[who.ID], _ = f.watch(topicsOf(who, TopicQueue), nil)
		}
		woken := func() (ids []string) {
			for id, w := range claims {
				if len(w.woken) > 0 {
					<-w.woken
					ids = append(ids, id)
				}
			}
			return ids
		}
		change := func(kind api.EventType, session item.Session) {
			task := &item.Item{Worker: "worker2", Session: &session}
			task.ID, task.Sponsor = "task", "person1"
			f.add([]item.Event{{Seq: f.head + 1, Type: kind, Item: task}})
		}

		change(api.EventCreated, item.Session{State: api.StateQueued})
		first := woken()
		assert.Len(t, first, 2+offerTo)
		assert.Subset(t, first, []string{"worker1", "worker2"}, "its sponsor's worker, and its last")
		change(api.EventClaimed, item.Session{State: api.StateRunning, Worker: "worker70"})
		time.Sleep(2 * offerFor)
		assert.Equal(t, []string{"worker70"}, woken(), "a repeat of the claim that won")

		change(api.EventFinished, item.Session{State: api.StateQueued})
		time.Sleep(2 * offerFor)
		assert.Len(t, woken(), len(claims))
	})
}
