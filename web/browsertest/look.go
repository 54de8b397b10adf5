package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

const lookEvery = 20 * time.Millisecond

// Selected matches the list's selected row.
const Selected = ".row[aria-current]"

// Live waits until the page's scripts run and its stream is connected.
func (tab *Tab) Live() {
	tab.t.Helper()
	tab.See("body[data-live]", "")
}

// See waits until something visible matches a CSS selector and holds the text.
func (tab *Tab) See(selector, text string) {
	tab.t.Helper()
	tab.Wait(holds(selector, text))
}

// Miss waits until nothing visible matches a CSS selector and holds the text.
func (tab *Tab) Miss(selector, text string) {
	tab.t.Helper()
	tab.Wait("!" + holds(selector, text))
}

// Wait waits until a JavaScript expression is true.
func (tab *Tab) Wait(expression string) {
	tab.t.Helper()
	await[bool](tab, "("+expression+") ? true : null")
}

// Eval gives the value of a JavaScript expression, or of the promise that it makes.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	value, err := run(tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	require.NoError(tab.t, err, expression)
	return value
}

// Ask gives the result of a DevTools command.
func Ask[P, R any](tab *Tab, command cdp.Command[P, R], params P) (result R) {
	tab.t.Helper()
	tab.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) (err error) {
		result, err = chromedp.Call(ctx, command, params)
		return err
	}))
	return result
}

// await gives an expression's first value other than null. It asks from outside
// the page, and past errors, so that it outlasts a navigation.
func await[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	deadline := time.After(patience)
	for {
		value, err := run(tab, chromedp.Evaluate[*T](expression))
		if err == nil && value != nil {
			return *value
		}
		select {
		case <-time.After(lookEvery):
		case <-deadline:
			page, _ := run(tab, chromedp.Evaluate[string](`location.href + "\n" + document.body.innerText`))
			require.FailNow(tab.t, "The page never got there.", "Waited for: %s\nLast error: %v\nThe page: %.3000s", expression, err, page)
		}
	}
}

func visible(selector string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%s)].filter(e => e.checkVisibility())", quote(selector))
}

func holds(selector, text string) string {
	return fmt.Sprintf("%s.some(e => e.innerText.includes(%s))", visible(selector), quote(text))
}

func quote(text string) []byte {
	literal, _ := json.Marshal(text) // any string has a JSON form
	return literal
}
