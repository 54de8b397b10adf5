package web_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

func TestAThreadFollowsItsTask(t *testing.T) {
	s := start(t)
	task := s.file(s.Owner, api.NewItem{Title: "Fix the cart", Body: "It **forgets** items."})
	tab := s.browse()
	s.show(tab, "/items/"+task.ID)
	tab.See(".lead strong", "forgets")
	tab.Press("r")
	tab.Press("Half a")

	claim, session := s.claim()
	tab.See(".facts", "Running")
	s.log(claim, 0, "\x1b[1mReading\x1b[0m\ncart.go")
	tab.See(".log-lines", "Reading cart.go")
	s.patch(session, task.ID, api.Patch{Note: new("Found it. Go on?\n\n## Options\n1. Go on\n2. Stop")})
	tab.See(".lead .prose", "Found it.")
	tab.See(".lead .option", "Stop")
	tab.Miss(".prose", "Options")
	tab.See(".entry", "It forgets items.")
	tab.Press(" thought")

	tab.Click("#lane-done")
	tab.See(".empty", "Nothing is done yet")
	tab.Wait("history.back(), true")
	tab.Click(".reply button")
	tab.See(".entry", "Half a thought")
	tab.See(".receipt", "Queued")

	s.finish(claim, api.StateFailed, "Out of memory.")
	tab.See(".log .failed", "failed")
	tab.See(".entry", "Out of memory.")
}

func TestAnAskLeadsToItsTaskAndShowsItsReceipt(t *testing.T) {
	s := start(t)
	task := s.file(s.Owner, api.NewItem{Title: "Fix the cart"})
	claim, session := s.claim()
	s.log(claim, 0, "The first log")
	ask := s.file(session, api.NewItem{Kind: api.KindQuestion, Title: "Which cache?"})
	s.finish(claim, api.StateDone, "Asked.")
	tab := s.browse()
	tab.Press(browsertest.Enter)
	tab.See(".thread h1", "Which cache?")
	_, err := s.Owner.Answer(t.Context(), ask.ID, api.NewAnswer{Text: "Redis"})
	assert.NoError(t, err)
	tab.See(".receipt", "Queued")

	tab.Click("a[rel=up]")
	tab.See(".thread h1", task.Title)
	claim, _ = s.claim()
	tab.See(".receipt", "Delivered")
	s.finish(claim, api.StateDone, "Cached.")
	tab.See(".receipt", "Handled")
	tab.See(".lead", "Cached.")
	tab.Click(".log a.byline")
	tab.See(".log-lines", "The first log")
}

func TestALongConversationIsPaged(t *testing.T) {
	s := start(t)
	ask := s.ask("Ship?")
	for i := range 45 {
		s.patch(s.agent, ask.ID, api.Patch{Note: new(fmt.Sprintf("Step %d.", i))})
	}
	tab := s.browse()
	s.show(tab, "/items/"+ask.ID)
	tab.See(".lead", "Step 44.")
	tab.Miss(".entry", "Step 0.")
	tab.Click("a[rel=next]")
	tab.See(".entry", "Step 0.")
}
