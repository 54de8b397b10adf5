package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"regexp"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/notify"
	"github.com/intray/intray/server/outbound"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web"
	"github.com/intray/intray/web/browsertest"
)

// subscribeTo stands in for the browser's push service, which is on the internet.
const subscribeTo = `PushManager.prototype.subscribe = async () => {
	const pair = await crypto.subtle.generateKey({name: "ECDH", namedCurve: "P-256"}, true, ["deriveBits"]);
	const text = (bytes) => btoa(String.fromCharCode(...new Uint8Array(bytes))).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
	const keys = {p256dh: text(await crypto.subtle.exportKey("raw", pair.publicKey)), auth: text(crypto.getRandomValues(new Uint8Array(16)))};
	return {toJSON: () => ({endpoint: %q, keys})};
}, true`

func TestNotificationsAreSetUpFromThePage(t *testing.T) {
	t.Parallel()
	codes := make(chan string, 1)
	outside := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if code := regexp.MustCompile(`enter (\w+)`).FindStringSubmatch(r.FormValue("text")); code != nil {
			codes <- code[1]
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"ok": true, "channel": "D1", "ts": "1.1"}`)
	}))
	defer outside.Close()
	config := notify.Config{Guard: outbound.Guard{netip.MustParsePrefix("127.0.0.1/32")}, SlackAPI: outside.URL}
	s := scene{t: t, Server: servertest.Start(t, servertest.Options{Mount: web.Mount, Notifications: server.NotificationsConfig{Notify: config}})}
	tab := s.browse()
	s.show(tab, "/notifications")
	mine := func() api.Notifications {
		got, err := s.Owner.Notifications(t.Context())
		require.NoError(t, err)
		return got
	}

	tab.Do(browsertest.Command(browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "notifications"}, Setting: browser.PermissionSettingGranted,
	}))
	browsertest.Eval[bool](tab, fmt.Sprintf(subscribeTo, outside.URL))
	tab.Click("#add-push button")
	tab.See("main", "This browser")
	tab.Click(`[data-send="testChannel"] button`)
	tab.See("#toast", "Sent")

	browsertest.Ask(tab, serviceworker.Enable, struct{}{})
	browsertest.Ask(tab, serviceworker.DeliverPushMessage, serviceworker.DeliverPushMessageParams{
		Origin: s.URL, RegistrationID: "0", Data: `{"title": "Ship <b>it</b>?", "body": "", "url": "/", "tag": "a"}`,
	})
	browsertest.Eval[bool](tab, `setInterval(async () => {
		window.shown = (await (await navigator.serviceWorker.ready).getNotifications())[0]?.title;
	}, 50), true`)
	tab.Wait(`window.shown === "Ship <b>it</b>?"`)

	tab.Fill("#set-slack [name=bot_token]", "xoxb-made-up")
	tab.Fill("#set-slack [name=signing_secret]", "a-made-up-signing-secret")
	tab.Click("#set-slack button")
	tab.Fill("#add-slack [name=slack_user]", "UOWNER")
	tab.Click("#add-slack button")
	tab.See("main", "The code that Slack sent you")
	tab.Fill("[name=code]", <-codes)
	tab.Click("form:has([name=code]) button")
	tab.See("#toast", "Linked")

	tab.Tolerate("422")
	browsertest.Eval[string](tab, `document.querySelector("[name=from]").value = "22:00"`)
	tab.Click("#quiet-hours button")
	tab.See("#quiet-hours .refusal", "not a time of day")
	browsertest.Eval[string](tab, `document.querySelector("[name=until]").value = "07:30"`)
	tab.Click("#quiet-hours button")
	tab.See("#toast", "Saved")
	assert.Equal(t, "07:30", mine().Quiet.Until)

	tab.Fill("#add-webhook [name=url]", outside.URL)
	tab.Click("#add-webhook button")
	tab.See("pre", "whsec_")
	s.show(tab, "/notifications")
	tab.Miss("main", "whsec_")
	assert.Len(t, mine().Channels, 3)
	tab.Audit()

	holds := func(query string) func() bool {
		return func() (yes bool) { return s.Pool.QueryRow(t.Context(), query).Scan(&yes) == nil && yes }
	}
	tab.Click("h1")
	require.Eventually(t, holds("SELECT bool_or(active_until > now()) FROM channels"), time.Minute, 20*time.Millisecond, "input counts as presence")
	tab.Visit("about:blank")
	require.Eventually(t, holds("SELECT bool_and(active_until <= now()) FROM channels"), time.Minute, 20*time.Millisecond, "leaving ends it")
}
