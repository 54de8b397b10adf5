package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/web/browsertest"
)

func (s scene) deliver(url, secret, body string) int {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, url, strings.NewReader(body))
	require.NoError(s.t, err)
	request.Header.Set("Authorization", "Bearer "+secret)
	response, err := s.Owner.HTTP.Do(request)
	require.NoError(s.t, err)
	require.NoError(s.t, response.Body.Close())
	return response.StatusCode
}

func TestAWebhookFromAddingToRemoving(t *testing.T) {
	s := start(t)
	tab := s.browse()
	tab.Tolerate("422")
	copied := func() []string {
		tab.See("h1", "Copy the secret")
		return browsertest.Eval[[]string](tab, `[...document.querySelectorAll("pre")].map(e => e.textContent)`)
	}
	s.show(tab, "/hooks/new")
	tab.Fill("#hook [name=name]", "Builds")
	tab.Click("#hook button")
	secret, url := copied()[0], copied()[1]
	tab.See(".setup-steps", "Authorization: Bearer")
	const hostile = "<img src=x onerror=alert(1)>"
	require.Equal(t, http.StatusOK, s.deliver(url, secret, `{"event": "build", "job": "`+hostile+`"}`))
	require.Equal(t, http.StatusOK, s.deliver(url, secret, `{"event": "deploy", "job": "shop"}`))

	tab.Click("a.button")
	tab.Live()
	tab.See("#hook-preview", "Builds: deploy")
	tab.Fill("#hook [name=title]", "{{job")
	tab.See("#hook-preview", "can't be read")
	tab.Click("#hook button.primary")
	tab.See("#hook .refusal", "can't be read")
	tab.Fill("#hook [name=title]", "Mend {{job}}")
	tab.See("#hook-preview strong", "Mend shop")
	tab.Click("tbody tr:last-child [data-preview]")
	tab.See("#hook-preview strong", "Mend "+hostile)
	tab.Click("#hook button.primary")
	tab.See("body", "Saved")
	tab.Audit()

	tab.Click("tbody tr:last-child form button")
	tab.See("tbody tr:first-child", "filed on replay")
	tab.Click("tbody tr:first-child td:first-child a")
	tab.See("#hook-payload", hostile)
	tab.Click("section span a")
	tab.See("main", "Mend "+hostile)

	s.show(tab, "/hooks")
	tab.Click("tbody a")
	tab.Fill("#hook-secret input", "issued by the sender")
	tab.Click("#hook-secret button")
	tab.See("body", "The secret is saved")
	assert.Equal(t, http.StatusUnauthorized, s.deliver(url, secret, "Old"))
	assert.Equal(t, http.StatusOK, s.deliver(url, "issued by the sender", "Given"))
	tab.See("#hook-preview", "Given") // after which nothing moves
	tab.Click(".danger-zone:has([action$=rotate]) summary")
	tab.Click(".danger-zone [action$=rotate] button")
	assert.Equal(t, http.StatusOK, s.deliver(url, copied()[0], "New"))

	tab.Click("a.button")
	tab.See("#hook-preview", "New")
	tab.Click(".danger-zone:has([action$=remove]) summary")
	tab.Tolerate("404") // a preview may be on its way as the hook goes
	tab.Click("[action$=remove] button")
	tab.See("h1", "Webhooks")
	tab.Miss("main", "Builds")

	s.show(tab, "/hooks/new")
	tab.Fill("#hook [name=name]", "Errors")
	tab.Choose("#hook [name=source]", "sentry")
	tab.Click("#hook button")
	tab.See(".setup-steps", "Client Secret")
	tab.See("#hook-secret", "Save secret")
}
