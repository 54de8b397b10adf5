package web_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

func TestKeysMoveOpenAndGoBack(t *testing.T) {
	s := start(t)
	third, _, _ := s.ask("Third"), s.ask("Second"), s.ask("First")
	tab := s.browse()
	tab.See(selected, "First")
	tab.See(selected+" .option.recommended", "Ship it")
	tab.Miss(".row:not([aria-current]) .option", "")
	tab.Press("jjjk")
	tab.See(selected, "Second")

	tab.Press(browsertest.Enter)
	tab.See(".thread h1", "Second")
	tab.Press("j")
	tab.See(".thread h1", "Third")
	assert.Equal(t, home+"/items/"+third.ID, browsertest.Eval[string](tab, "location.pathname"))
	assert.Equal(t, "(3) Third · Intray", browsertest.Eval[string](tab, "document.title"))
	tab.Press(browsertest.Escape)
	tab.See(selected, "Third")
	tab.Wait("history.back(), true")
	tab.See(".thread h1", "Third")

	tab.Press("?")
	tab.See("#help", "Pick and move on")
	tab.Press("1e" + browsertest.Escape)
	tab.Miss("#help", "")
	tab.See(".thread h1", "Third")
	assert.Len(t, s.rows(api.LaneInbox), 3)
}

func TestOneKeyEachDecidesAndUndoTakesItBack(t *testing.T) {
	s := start(t)
	third, second, first := s.ask("Third"), s.ask("Second"), s.ask("First")
	tab := s.browse()
	tab.Press("9")
	tab.Press("2e1")
	tab.See("#toast", "Answered: Ship it")
	tab.See(".empty", "Nothing needs you")
	assert.Equal(t, []string{"Hold it"}, s.answers(first.ID))
	assert.Empty(t, s.answers(second.ID))
	assert.Equal(t, []string{"Ship it"}, s.answers(third.ID))
	var held bool
	require.NoError(t, s.Pool.QueryRow(t.Context(), "SELECT bool_and(due_at = at + interval '5 s') FROM answers").Scan(&held))
	assert.True(t, held)

	tab.Click("#toast-undo")
	tab.See(selected, "Third")
	assert.Empty(t, s.answers(third.ID))
	tab.Press("z")
	tab.See(selected, "Second")
	tab.Press("1")
	tab.See("#lane-done .count", "2")
	assert.Equal(t, []string{"Ship it"}, s.answers(second.ID), "the options are back")
}

func TestALostRaceSaysWhoWon(t *testing.T) {
	s := start(t)
	_, ask := s.ask("Second"), s.ask("First")
	tab := s.browse()
	tab.Tolerate("502")
	tab.Tolerate("409")
	s.proxy.block(pages) // the page doesn't learn in time
	teammate := s.Person("teammate@example.com", "acme", auth.RoleMember)
	_, err := teammate.Answer(t.Context(), ask.ID, api.NewAnswer{Offer: ask.Offer.ID, Option: 2})
	require.NoError(t, err)

	tab.Press("1")
	tab.See("#toast.failed", "teammate@example.com already answered: “Hold it”")
	tab.See(".row", "First")
	tab.See(selected, "Second")
	assert.Equal(t, []string{"Hold it"}, s.answers(ask.ID))

	s.proxy.block("")
	tab.Miss(".row", "First")
}

func TestKeysAreQuietWhileTyping(t *testing.T) {
	s := start(t)
	ask := s.ask("Ship?")
	tab := s.browse()
	tab.Press("r")
	tab.See(".reply textarea:focus", "")
	tab.Press("1 jerkzn? ")
	tab.Do(browsertest.Command(input.ImeSetComposition, input.ImeSetCompositionParams{Text: "は", SelectionStart: 1, SelectionEnd: 1}))
	tab.Press(browsertest.Escape) // the IME's, so the box keeps the focus
	tab.Do(browsertest.Command(input.InsertText, input.InsertTextParams{Text: "はい"}))
	tab.See(".reply textarea:focus", "")
	tab.Submit()
	tab.See(".entry", "1 jerkzn? はい")
	assert.Equal(t, []string{"1 jerkzn? はい"}, s.answers(ask.ID))

	tab.Press("z")
	tab.See(".receipt", "Withdrawn")
	tab.See(".picker", "Ship it")
}

func TestADoubleClickPicksOnce(t *testing.T) {
	s := start(t)
	_, second, first := s.ask("Third"), s.ask("Second"), s.ask("First")
	tab := s.browse()
	tab.Click(selected + " .option")
	tab.See("#lane-done .count", "1")
	tab.Do(chromedp.DoubleClick(chromedp.CSS(selected + " .option"))) // only the second click of one
	tab.Press("2")
	tab.See("#lane-done .count", "2")
	assert.Equal(t, []string{"Ship it"}, s.answers(first.ID))
	assert.Equal(t, []string{"Hold it"}, s.answers(second.ID))
}

func TestTouchAlone(t *testing.T) {
	s := start(t)
	second, first := s.ask("Second"), s.ask("First")
	tab := s.browse()
	tab.Resize(390, 844)
	tab.Tap("#row-" + second.ID + " .row-link")
	tab.Tap(".thread [data-option='2']")
	tab.See("#lane-done .count", "1")
	tab.Tap("#row-" + first.ID + " [data-do=close]")
	tab.See("#lane-done .count", "2")
	tab.Tap("#toast-undo")
	tab.See(selected, "First")
	assert.Equal(t, []string{"Hold it"}, s.answers(second.ID))

	tab.See("#toast", "Undone")
	animate(tab, 100)
	tab.Miss("#toast", "")
}

func TestPaging(t *testing.T) {
	s := start(t)
	for i := range api.DefaultPage + 1 {
		s.ask(fmt.Sprintf("Row %d.", i))
	}
	tab := s.browse()
	tab.Miss(".row", "Row 0.")
	tab.Click("a[rel=next]")
	tab.See(selected, "Row 0.")
	tab.Click("a[rel=first]")
	tab.See(selected, "Row 50.")
}
