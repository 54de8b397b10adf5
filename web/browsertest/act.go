package browsertest

import (
	"context"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

// Keys that have no character of their own.
const (
	Enter  = kb.Enter
	Escape = kb.Escape
	Down   = kb.ArrowDown
)

// SignIn opens a sign-in link, confirms it, and waits for the inbox to be live.
func (tab *Tab) SignIn(link string) {
	tab.t.Helper()
	tab.Visit(link)
	tab.Click("form button")
	tab.Live()
}

// Visit loads a URL. The page that it leaves may cut it short once, by going somewhere itself.
func (tab *Tab) Visit(url string) {
	tab.t.Helper()
	_, err := run(tab, chromedp.Navigate(url))
	if err != nil && strings.Contains(err.Error(), "net::ERR_ABORTED") {
		_, err = run(tab, chromedp.Navigate(url))
	}
	require.NoError(tab.t, err)
}

// Press presses each of the keys in turn, wherever the focus is.
func (tab *Tab) Press(keys string) {
	tab.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		// As from a keyboard, the text comes with the key, so a page that takes the key types nothing.
		if len(events) > 2 {
			down.Text = events[1].Text
		}
		tab.Do(Command(input.DispatchKeyEvent, *down), Command(input.DispatchKeyEvent, *up))
	}
}

// Submit presses Ctrl+Enter.
func (tab *Tab) Submit() {
	tab.t.Helper()
	tab.Chord('\r')
}

// Chord presses a key with Ctrl.
func (tab *Tab) Chord(key rune) {
	tab.t.Helper()
	tab.Do(chromedp.KeyEvent(string(key), chromedp.KeyModifiers(chromedp.ModifierCtrl)))
}

// Choose sets a select to the option with a value, once it has one.
func (tab *Tab) Choose(selector, value string) {
	tab.t.Helper()
	tab.Wait(fmt.Sprintf(`%s.some(select => {
		if (![...select.options].some(option => option.value === %[2]s)) return false;
		select.value = %[2]s;
		return ["input", "change"].map(type => select.dispatchEvent(new Event(type, {bubbles: true})));
	})`, visible(selector), quote(value)))
}

// Fill replaces the text of a field, as pasting would, and leaves the focus there.
func (tab *Tab) Fill(selector, text string) {
	tab.t.Helper()
	tab.Click(selector)
	Eval[bool](tab, "document.activeElement.select(), true")
	tab.Do(Command(input.InsertText, input.InsertTextParams{Text: text}))
}

// Click clicks the first match of a CSS selector, once nothing covers it.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.Do(chromedp.MouseClickXY(tab.aim(selector)))
}

// Tap is Click by touch.
func (tab *Tab) Tap(selector string) {
	tab.t.Helper()
	tab.Do(chromedp.TapXY(tab.aim(selector)))
}

func (tab *Tab) aim(selector string) (x, y float64) {
	tab.t.Helper()
	point := await[[]float64](tab, fmt.Sprintf(`(() => {
		const target = %s[0];
		if (!target) return null;
		target.scrollIntoView({block: "nearest"});
		const box = target.getClientRects()[0], point = [box.x + box.width / 2, box.y + box.height / 2];
		return target.contains(document.elementFromPoint(...point)) ? point : null;
	})()`, visible(selector)))
	return point[0], point[1]
}

// Resize sets the size of the page. Below a tablet's width it is a touch screen.
func (tab *Tab) Resize(width, height int64) {
	tab.t.Helper()
	options := []chromedp.EmulateViewportOption{chromedp.EmulateScale(2)}
	if width < 760 {
		options = append(options, chromedp.EmulateMobile, chromedp.EmulateTouch)
	}
	tab.Do(chromedp.EmulateViewport(width, height, options...))
}

// Theme sets the system's colour scheme to "light" or "dark".
func (tab *Tab) Theme(scheme string) {
	tab.t.Helper()
	tab.Do(Command(emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}))
}

// Command makes an action of a DevTools command, for Do.
func Command[P, R any](command cdp.Command[P, R], params P) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, command, params)
		return err
	})
}
