package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

func TestThePaletteEditsAndGoesAnywhere(t *testing.T) {
	s := start(t)
	s.addProjects(api.Project{Slug: "shop"})
	s.Person("teammate@example.com", "acme", auth.RoleMember)
	ask, _ := s.ask("Second"), s.ask("First")
	tab := s.browse()
	tab.Press("jmsh" + browsertest.Enter)
	tab.See(".group", "shop")
	command(tab, "prio")
	tab.Press(browsertest.Down + browsertest.Enter)
	tab.See("#toast", "Priority: High")
	tab.Press("pu" + browsertest.Enter)
	tab.See(".group", "Urgent")
	tab.See(selected, "Second")
	assert.Equal(t, "shop", s.item(ask.ID).Project)

	tab.Press("ateammate" + browsertest.Enter)
	tab.Miss(".row", "Second")
	command(tab, "team's inbox")
	tab.See(".row .aside", "teammate@example.com")
	tab.See("#lane-inbox .count", "2")
	tab.Press("gshop" + browsertest.Enter)
	tab.See("#filter", "shop")
	assert.Equal(t, []string{"Second"}, shownTitles(tab))
	tab.See("#lane-inbox .count", "1")

	command(tab, "theme")
	tab.Press("dark" + browsertest.Enter)
	tab.Wait(`document.documentElement.dataset.theme === "dark"`)
	s.show(tab, "")
	assert.Equal(t, "dark", browsertest.Eval[string](tab, "getComputedStyle(document.body).colorScheme"))
}

func TestThePaletteActsOnlyOnTheRowThatItWasOpenedFor(t *testing.T) {
	s := start(t)
	_, first := s.ask("Second"), s.ask("First")
	tab := s.browse()
	tab.Chord('k')
	tab.See("#palette-subject", "First")
	s.patch(s.agent, first.ID, api.Patch{Status: new(api.StatusDone)})
	tab.Miss(".row", "First")
	tab.Press("close" + browsertest.Enter)
	tab.See("#toast", "nothing was done")
	assert.Len(t, s.rows(api.LaneInbox), 1)
}

func TestSearchFindsTitlesAndThreads(t *testing.T) {
	s := start(t)
	refund, _ := s.ask("Refund them?"), s.ask("Ship?")
	_, err := s.Owner.Comment(t.Context(), refund.ID, api.NewComment{Text: "Ошибка округления"})
	require.NoError(t, err)
	tab := s.browse()
	tab.Press("/")
	tab.Fill("#palette-text", "округ")
	tab.Press(browsertest.Enter)
	tab.See("#words", "округ")
	tab.See(selected, "Refund them?")
	assert.Len(t, shownTitles(tab), 1)
	tab.Press("1")
	tab.See("#lane-done .count", "1")
	tab.See(".row:not(:has(.picker))", "Refund them?")

	tab.Press("/zebra" + browsertest.Enter)
	tab.See(".empty", "Nothing matches")
	tab.Press("/ref")
	tab.See("#palette [role=option]", "Refund them?")
	tab.Click("#choice-1")
	tab.See(".thread h1", "Refund them?")
}

func TestBulkActionsAndOneUndo(t *testing.T) {
	s := start(t)
	fourth, _, _, first := s.ask("Fourth"), s.ask("Third"), s.ask("Second"), s.ask("First")
	tab := s.browse()
	tab.Press("xjjx")
	s.ask("Newer") // a refresh keeps the ticks
	tab.See(".row", "Newer")
	tab.See("#bulk", "2 selected")
	tab.Press("e")
	tab.See("#lane-done .count", "2")
	assert.Equal(t, []string{"Newer", "Second", "Fourth"}, shownTitles(tab))
	tab.See(selected, "Fourth")
	assert.Empty(t, s.answers(first.ID))
	tab.Press("z")
	tab.See("#lane-inbox .count", "5")
	tab.See("#toast", "Undone")

	// A key for ticked rows that have gone doesn't fall to the selected one.
	tab.Click("#row-" + fourth.ID + " .tick")
	s.patch(s.agent, fourth.ID, api.Patch{Status: new(api.StatusDone)})
	tab.See("#bulk", "0 selected")
	tab.Press("e" + browsertest.Escape + "X")
	tab.See("#bulk", "4 selected")
	tab.Click("#bulk [data-do=later]")
	tab.Click("#choice-2")
	tab.See("#lane-later .count", "4")
}
