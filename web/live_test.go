package web_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

// browseLive opens the inbox with an agent online, so that the page has no reason to poll.
func (s scene) browseLive() *browsertest.Tab {
	s.t.Helper()
	s.file(s.Owner, api.NewItem{Title: "Keep the worker busy"})
	s.claim()
	tab := s.browse()
	tab.Miss("[data-poll]", "")
	return tab
}

func TestRowsComeAndGoWithoutMovingTheSelection(t *testing.T) {
	s := start(t)
	tab := s.browseLive()
	tab.Wait("window.neverReloaded = true")
	first := s.ask("First")
	tab.See(selected, "First")
	second := s.ask("Second")
	tab.See(".row", "Second")
	tab.See(selected, "First")
	tab.See("#lane-inbox .count", "2")

	s.patch(s.agent, first.ID, api.Patch{Status: new(api.StatusDone)})
	tab.Miss(".row", "First")
	tab.Miss(selected, "")
	tab.Press("1j2") // the 1 was meant for the row that went
	tab.See(".empty", "Nothing needs you")
	assert.Equal(t, []string{"Hold it"}, s.answers(second.ID))
	assert.True(t, browsertest.Eval[bool](tab, "window.neverReloaded"))
}

func TestThePageSaysThatItIsReconnectingAndCatchesUp(t *testing.T) {
	s := start(t)
	tab := s.browseLive()
	tab.Tolerate("502")
	s.proxy.block(reading)
	s.proxy.cutStreams()
	tab.See("#reconnecting", "Reconnecting")
	s.ask("Missed")
	s.proxy.block("")
	tab.See(selected, "Missed")
	tab.Miss("#reconnecting", "")
	s.ask("Heard")
	tab.See(".row", "Heard")
}

func TestTenTabsShareOneConnection(t *testing.T) {
	s := start(t)
	first := s.browseLive()
	tabs := make([]*browsertest.Tab, 9)
	for i := range tabs {
		tabs[i] = first.NewTab()
		s.show(tabs[i], "")
	}
	ask := s.ask("Ship?")
	for _, tab := range tabs {
		tab.See(selected, "Ship?")
	}
	tenth := tabs[len(tabs)-1]
	tenth.Press("1")
	first.See("#lane-done .count", "1")
	assert.Equal(t, []string{"Ship it"}, s.answers(ask.ID))

	first.Visit("about:blank") // it held the connection
	s.ask("Again?")
	tenth.See(selected, "Again?")
}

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
