// Package browsertest drives the pages in a real Chromium. A test fails if a
// step can't be done, or if a page throws, breaks its content security policy
// or logs any other error.
package browsertest

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// patience bounds each step. It is long because only a failing test waits it out.
const patience = 45 * time.Second

// PlainHost is a name for 127.0.0.1 that the browser doesn't trust as it does localhost.
const PlainHost = "intray.test"

// Tab is a page in a window of its own.
type Tab struct {
	t   testing.TB
	ctx context.Context

	mu        sync.Mutex
	tolerated []string
}

// Open starts a browser with an empty profile, which ends with the test.
func Open(t testing.TB) *Tab {
	t.Helper()
	options, err := Options()
	require.NoError(t, err)
	browser, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(stop)
	return newTab(browser, t)
}

// Options sets up a Chromium that reaches nothing but loopback.
func Options() ([]chromedp.ExecAllocatorOption, error) {
	path, err := executable()
	if err != nil {
		return nil, err
	}
	return append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(path),
		chromedp.WindowSize(1280, 900),
		chromedp.WSURLReadTimeout(patience),
		chromedp.DisableGPU,
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP "+PlainHost+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root it won't start otherwise
	), nil
}

func executable() (string, error) {
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chromium is on PATH: run make test, which installs it")
}

// NewTab opens another tab with the same cookies.
func (tab *Tab) NewTab() *Tab {
	tab.t.Helper()
	return newTab(tab.ctx, tab.t)
}

func newTab(parent context.Context, t testing.TB) *Tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(parent)
	tab := &Tab{t: t, ctx: ctx}
	var watching sync.WaitGroup
	t.Cleanup(func() {
		cancel()
		watching.Wait()
	})
	require.NoError(t, chromedp.Do(ctx), "start Chromium")
	tab.Do(Command(emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}))
	messages := chromedp.Console(ctx)
	watching.Go(func() {
		for message, err := range messages {
			if err == nil && tab.isFault(message) {
				assert.Fail(t, "The page logged an error.", "%s (%s)", message.Text, message.URL)
			}
		}
	})
	return tab
}

// Close closes a tab that NewTab opened.
func (tab *Tab) Close() {
	tab.t.Helper()
	require.NoError(tab.t, chromedp.Cancel(tab.ctx))
}

// Tolerate accepts failed requests whose message holds text, such as "409" in
// a test of a refusal.
func (tab *Tab) Tolerate(text string) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	tab.tolerated = append(tab.tolerated, text)
}

func (tab *Tab) isFault(message chromedp.ConsoleMessage) bool {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	expected := func(text string) bool { return message.Source == "network" && strings.Contains(message.Text, text) }
	return (message.Type == chromedp.ConsoleError || message.IsException()) && !slices.ContainsFunc(tab.tolerated, expected)
}

// Do runs chromedp's own actions, for what Tab has no method for.
func (tab *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	_, err := run(tab, chromedp.Steps(actions...))
	require.NoError(tab.t, err)
}

func run[T any](tab *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}
