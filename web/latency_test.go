package web_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

func TestAKeyDuringAnUndoLandsOnNoOtherRow(t *testing.T) {
	s := start(t)
	second, first := s.ask("Second"), s.ask("First")
	tab := s.browse()
	tab.Press("1")
	tab.See("#lane-done .count", "1")
	release := s.proxy.stall(t, writing, func() { tab.Press("z") })
	tab.Press("2")
	release()
	tab.See(selected, "First")
	tab.Press("2")
	tab.See("#lane-done .count", "1")
	tab.See(selected, "Second")
	assert.Empty(t, s.answers(second.ID))
	assert.Eventually(t, func() bool { return s.item(first.ID).Lane == api.LaneDone }, time.Minute, 10*time.Millisecond)
}

func TestAReplyKeepsWhatIsTypedBeforeItsBoxAndAfterItIsSent(t *testing.T) {
	s := start(t)
	ask := s.ask("Ship?")
	tab := s.browse()
	release := s.proxy.stall(t, pages+"acme/items", func() { tab.Press("r") })
	tab.Press("Yes, 1")
	release()
	tab.See(".reply textarea:focus", "")
	tab.Press(" now")

	release = s.proxy.stall(t, writing, tab.Submit)
	tab.Press("And th")
	release()
	tab.See(".entry", "now")
	tab.Press("en")
	assert.Equal(t, []string{"Yes, 1 now"}, s.answers(ask.ID))
	assert.Equal(t, "And then", browsertest.Eval[string](tab, "document.activeElement.value"))
}

func TestAnItemsChangesLandInOrder(t *testing.T) {
	s := start(t)
	other, ask := s.ask("Other"), s.ask("Ship?")
	tab := s.browse()
	release := s.proxy.stall(t, "PATCH /api/", func() { tab.Press("plow" + browsertest.Enter) })
	tab.Press("phigh" + browsertest.Enter)
	tab.See("#toast", "High")
	tab.Press("je")
	tab.See("#lane-done .count", "1")
	require.Equal(t, api.LaneDone, s.item(other.ID).Lane)
	assert.Equal(t, api.PriorityMedium, s.item(ask.ID).Priority, "the second waits for the first")
	release()
	assert.Eventually(t, func() bool { return s.item(ask.ID).Priority == api.PriorityHigh }, time.Minute, 10*time.Millisecond)
}

func TestAPickOutlivesItsTab(t *testing.T) {
	s := start(t)
	ask := s.ask("Ship?")
	first := s.browse()
	tab := first.NewTab()
	s.show(tab, "")
	release := s.proxy.stall(t, writing, func() { tab.Press("1") })
	tab.Close()
	s.show(first, "/working") // time for a cancelled request to be noticed
	release()
	first.See("#lane-done .count", "1")
	assert.Equal(t, []string{"Ship it"}, s.answers(ask.ID))
}

func TestARefreshLeavesTheFocusInANewProjectsForm(t *testing.T) {
	s := start(t)
	tab := s.browse()
	s.show(tab, "/projects/new")
	tab.See("#project-slug:focus", "")
	tab.Fill("#project-base", "tr")
	s.ask("Ship?")
	tab.See("#lane-inbox .count", "1")
	tab.Press("unk")
	assert.Equal(t, "trunk", browsertest.Eval[string](tab, "document.activeElement.value"))
}
