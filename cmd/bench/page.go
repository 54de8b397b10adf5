package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

const (
	loadSamples  = 15
	keySamples   = 31
	pagePatience = 5 * time.Minute
)

// Scripts that the page runs. A task queued from a frame's callback runs once that frame is painted.
const (
	painted = `new Promise(done => requestAnimationFrame(() => setTimeout(done)))`

	// The scripts have run by DOMContentLoaded, and then the keys work.
	loadTime = painted + `.then(() => Math.max(
		performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd,
		performance.getEntriesByName("first-contentful-paint")[0]?.startTime ?? performance.now()))`

	sentBytes = `performance.getEntriesByType("resource")
		.filter(file => /\.(js|css)$/.test(file.name)).reduce((sum, file) => sum + file.encodedBodySize, 0)`

	watchKey = `{
		const selected = () => document.querySelector(".row[aria-current]").id, before = selected();
		window.keyTime = new Promise((resolve, reject) => addEventListener("keydown", key => ` + painted + `.then(() =>
			selected() === before ? reject(new Error("the selection didn't move")) : resolve(performance.now() - key.timeStamp)
		), {once: true}));
		true
	}`
)

// pageRow times the inbox in Chromium: loading it with an empty cache, and picking an option.
func pageRow(ctx context.Context, s *server) ([]result, error) {
	if _, err := fileTasks(ctx, s.agent, listItems); err != nil {
		return nil, err
	}
	ctx, closeBrowser, err := s.openBrowser(ctx)
	if err != nil {
		return nil, err
	}
	defer closeBrowser()
	load, err := s.timeLoad(ctx, "")
	if err != nil {
		return nil, err
	}
	sent, err := chromedp.Run(ctx, chromedp.Evaluate[int](sentBytes))
	if err != nil {
		return nil, err
	}
	key, err := median(keySamples, func() (time.Duration, error) {
		if _, err := chromedp.Run(ctx, chromedp.Evaluate[bool](watchKey)); err != nil {
			return 0, err
		}
		return timed(ctx, "keyTime", chromedp.KeyEvent("2")) // Decline
	})
	if err != nil {
		return nil, err
	}
	return []result{
		{work: "Page of 100,000: key to next row painted, median", took: key},
		{work: "Page of 100,000: first load, median", took: load},
		{work: "Page: script and style, compressed", sent: sent},
	}, s.awaitInbox(ctx, listItems-keySamples)
}

// openBrowser gives the context of a tab that is signed in.
func (s *server) openBrowser(ctx context.Context) (context.Context, func(), error) {
	options, err := browsertest.Options()
	link, linking := s.signInLink(ctx)
	if err := cmp.Or(err, linking, s.settle(ctx)); err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, pagePatience)
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	closeAll := func() { closeTab(); stop(); cancel() }
	err = chromedp.Do(ctx, chromedp.Navigate(link), chromedp.Click(chromedp.CSS("form button")), chromedp.WaitVisible(chromedp.CSS("#app")))
	if err != nil {
		closeAll()
		return nil, nil, fmt.Errorf("sign in: %w", err)
	}
	return ctx, closeAll, nil
}

// timeLoad gives the median time for a page of the workspace to load with an empty cache.
func (s *server) timeLoad(ctx context.Context, path string) (time.Duration, error) {
	return median(loadSamples, func() (time.Duration, error) {
		return timed(ctx, loadTime, browsertest.Command(network.ClearBrowserCache, cdp.Empty{}), chromedp.Navigate(s.owner.URL+"/w/"+workspace+path))
	})
}

// timed does some steps, and gives the milliseconds that a script then reports.
func timed(ctx context.Context, script string, steps ...chromedp.Action[chromedp.Void]) (time.Duration, error) {
	if err := chromedp.Do(ctx, steps...); err != nil {
		return 0, err
	}
	ms, err := chromedp.Run(ctx, chromedp.Evaluate[float64](script, chromedp.EvalAwaitPromise))
	return time.Duration(ms * float64(time.Millisecond)), err
}

// awaitInbox waits for the picks to be stored, since the page didn't.
func (s *server) awaitInbox(ctx context.Context, rows int64) error {
	for {
		counts, err := s.owner.Counts(ctx, api.CountQuery{})
		if err != nil {
			return fmt.Errorf("wait for the picks to be stored: %w", err)
		}
		if counts.Inbox == rows {
			return nil
		}
		time.Sleep(50 * time.Millisecond)
	}
}
