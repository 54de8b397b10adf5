package web_test

import (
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
