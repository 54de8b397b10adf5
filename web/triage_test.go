package web_test

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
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

func TestTwoPeopleRaceOnOnePick(t *testing.T) {
	s := start(t)
	ask := s.ask("Ship?")
	s.Person("teammate@example.com", "acme", auth.RoleMember)
	s.patch(s.Owner, ask.ID, api.Patch{Owner: new("")})
	people := map[string]string{"Ship it": "owner@example.com", "Hold it": "teammate@example.com"}
	tabs := map[string]*browsertest.Tab{}
	for option, email := range people {
		tabs[option] = s.browseAs(email)
		s.show(tabs[option], "")
		tabs[option].See(selected, "Ship?")
		tabs[option].Tolerate("409")
		tabs[option].Tolerate("502")
	}
	s.proxy.block(pages) // neither page learns in time
	var pressing sync.WaitGroup
	pressing.Go(func() { tabs["Ship it"].Press("1") })
	pressing.Go(func() { tabs["Hold it"].Press("2") })
	pressing.Wait()

	require.Eventually(t, func() bool { return len(s.rows(api.LaneDone)) == 1 }, time.Minute, 10*time.Millisecond)
	won := s.answers(ask.ID)[0]
	for option, tab := range tabs {
		if option == won {
			tab.See("#toast", "Answered: "+won)
		} else {
			tab.See("#toast.failed", people[won]+" already answered: “"+won+"”")
		}
	}
	assert.Len(t, s.answers(ask.ID), 1)
}

func TestAFailedPickPutsTheRowBack(t *testing.T) {
	s := start(t)
	_, _ = s.ask("Second"), s.ask("First")
	tab := s.browse()
	tab.Tolerate("502")
	s.proxy.block(writing)
	tab.Press("1")
	tab.See("#toast.failed", "502")
	tab.See(".row", "First")
	tab.See(selected, "Second")
	tab.Press("z")
	tab.See("#toast", "nothing to undo")
}

func TestALateUndoStopsTheSessionAndSaysSo(t *testing.T) {
	s := start(t)
	task := s.file(s.Owner, api.NewItem{Title: "Fix the cart"})
	claim, session := s.claim()
	s.file(session, api.NewItem{Kind: api.KindQuestion, Title: "Which cache?", Options: []api.Option{{Text: "Redis"}}})
	s.finish(claim, api.StateDone, "Asked.")
	tab := s.browse()
	tab.Press("1")
	s.claim() // once the hold is over
	tab.Press("z")
	tab.See("#toast", "its session was stopped")
	tab.See(selected, "Redis")
	assert.Empty(t, s.item(task.ID).Session)
}

func TestAPermissionIsPickedOnlyWhereAllOfItShows(t *testing.T) {
	s := start(t)
	request := func(action string) (verdict func() api.Verdict) {
		s.file(s.Owner, api.NewItem{Title: "Migrate"})
		claim, _ := s.claim()
		ask := func(wait int) api.Verdict {
			in := api.PermissionRequest{Permission: api.Permission{Tool: "Bash", Action: action, Command: true}, Wait: wait}
			decision, err := s.worker.Permit(t.Context(), claim.ID, in)
			require.NoError(t, err)
			return decision.Verdict
		}
		require.Equal(t, api.VerdictPending, ask(0))
		return func() api.Verdict { return ask(60) }
	}
	request("echo" + strings.Repeat("\n", 40) + "rm tall")
	request("echo " + strings.Repeat("x", 3000) + "; rm long")
	short := request("make migrate\n  ENV=<b>staging</b>")
	tab := s.browse()
	tab.See(selected+" .action", "make migrate\n  ENV=<b>staging</b>")
	tab.Press("1")
	for _, end := range []string{"rm long", "rm tall"} {
		tab.See(selected, "Read the whole action")
		tab.Miss(".option", "")
		tab.Press("1")
		tab.See(".thread", end)
		tab.Press(browsertest.Escape)
		tab.See(selected, "")
		tab.Press("j")
	}
	assert.Equal(t, api.VerdictAllow, short())
	assert.Len(t, shownTitles(tab), 2)
	s.show(tab, "/working")
	tab.See(".row .progress", "Needs an answer")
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

func TestKeysSuitTheKeyboard(t *testing.T) {
	s := start(t)
	_, _ = s.ask("Second"), s.ask("First")
	tab := s.browse()
	hint := `getComputedStyle(document.querySelector("#to-palette kbd"), "::before").content`
	assert.Contains(t, browsertest.Eval[string](tab, hint), map[bool]string{true: "⌘", false: "Ctrl"}[runtime.GOOS == "darwin"])
	tab.Do(browsertest.Command(emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "Mozilla/5.0 (Macintosh)"}))
	s.show(tab, "")
	assert.Contains(t, browsertest.Eval[string](tab, hint), "⌘")

	tab.Do(browsertest.Command(input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "о", Code: "KeyJ"})) // a Russian layout
	tab.See(selected, "Second")
	tab.Press("?")
	tab.See("#help", "⌘ K")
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
