package web_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

// browseLive opens the inbox with an agent online.
func (s scene) browseLive() *browsertest.Tab {
	s.t.Helper()
	s.file(s.Owner, api.NewItem{Title: "Keep the worker busy"})
	s.claim()
	tab := s.browse()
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

func TestAKeyNeverLandsOnOptionsThatHaveJustChanged(t *testing.T) {
	s := start(t)
	ask := s.ask("Ship?")
	tab := s.browseLive()
	tab.See(selected, "Ship it")
	s.patch(s.agent, ask.ID, api.Patch{Options: &[]api.Option{{Text: "Delete it"}, {Text: "Keep it"}}})
	tab.See(selected, "Delete it")
	tab.Press("1")
	tab.See("#toast", "The options have changed")
	tab.Press("2")
	tab.See("#lane-done .count", "1")
	assert.Equal(t, []string{"Keep it"}, s.answers(ask.ID))

	// Nor on a row that takes the place of the only one.
	gone := s.ask("Gone")
	tab.See(selected, "Gone")
	s.patch(s.agent, gone.ID, api.Patch{Status: new(api.StatusDone)})
	tab.See(".empty", "Nothing needs you")
	s.ask("Next")
	tab.See(".row", "Next")
	tab.Miss(selected, "")
}

func TestAWorkingRowSaysWhatItsAgentIsDoing(t *testing.T) {
	s := start(t)
	task := s.file(s.Owner, api.NewItem{Title: "Fix the cart"})
	claim, _ := s.claim()
	tab := s.browse()
	s.show(tab, "/working")
	s.log(claim, 0, api.LogTool+"Read cart.go")
	tab.See(selected, "Read cart.go")
	s.log(claim, 1, api.LogTool+"Edit price.go")
	tab.See(selected, "Edit price.go")

	tab.Press("s")
	tab.See(".empty", "No agent is at work")
	tab.Click("#lane-inbox")
	tab.See(selected, task.Title)
	command(tab, "retry")
	for range 3 {
		claim, _ = s.claim()
		s.finish(claim, api.StateFailed, "Out of memory.")
	}
	tab.See(".row:has(.mark.failed)", "Out of memory.")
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

	s.proxy.hold(true)
	tab.See("#reconnecting", "Reconnecting")
	s.ask("Buffered")
	tab.See(".row", "Buffered")
	tab.See("#reconnecting", "Reconnecting")
	s.proxy.hold(false)
	tab.Miss("#reconnecting", "")
	s.ask("Heard")
	tab.See(".row", "Heard")
	assert.Equal(t, []string{"Heard", "Buffered", "Missed"}, shownTitles(tab))
}

// Plain HTTP to a named host is the hard case: six connections, and no Web Locks.
func TestTenTabsShareOneConnection(t *testing.T) {
	s := start(t)
	s.URL = strings.Replace(s.URL, "127.0.0.1", browsertest.PlainHost, 1)
	first := s.browseLive()
	assert.False(t, browsertest.Eval[bool](first, "isSecureContext"))
	tabs := make([]*browsertest.Tab, 9)
	for i := range tabs {
		tabs[i] = first.NewTab()
		s.show(tabs[i], "")
	}
	ask := s.ask("Ship?")
	for _, tab := range tabs {
		tab.See(selected, "Ship?")
	}
	assert.Eventually(t, func() bool { return s.proxy.openStreams() == 1 }, time.Minute, 10*time.Millisecond)
	tenth := tabs[len(tabs)-1]
	tenth.Press("1")
	first.See("#lane-done .count", "1")
	assert.Equal(t, []string{"Ship it"}, s.answers(ask.ID))

	first.Visit("about:blank") // it held the connection
	s.ask("Again?")
	tenth.See(selected, "Again?")
	tenth.Press("nFiled over plain HTTP")
	tenth.Submit()
	tenth.See("#lane-working .count", "2")
}

func TestARefreshDoesNotCutAFormShort(t *testing.T) {
	s := start(t)
	tab := s.browse()
	tab.Tolerate("401")
	s.proxy.slowSignOut()
	tab.Click(".account summary")
	tab.Click("#sign-out button")
	tab.See(".outside", "")
	assert.Equal(t, "/", browsertest.Eval[string](tab, "location.pathname"))
}
