package operationstest

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth/oidc"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/account"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/logs"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web"
	"github.com/intray/intray/web/view"
)

func TestARequestIsFoundInTheLogByItsID(t *testing.T) {
	t.Parallel()
	log := new(journal)
	s := start(t, servertest.Options{Log: logs.New(log, logs.JSON, slog.LevelInfo), Mount: func(srv *server.Server) {
		web.Mount(srv)
		srv.Echo.GET("/broken/:how", func(echo.Context) error { panic("a bug") })
	}})
	assert.Equal(t, "from.the-proxy_1", s.send("GET /healthz", "", "X-Request-Id", "from.the-proxy_1").header.Get("X-Request-Id"))
	for _, id := range []string{"", "two words", `a"b`, "é", strings.Repeat("a", 65)} {
		assert.Regexp(t, "^[0-9a-f]{16}$", s.send("GET /nowhere", "", "X-Request-Id", id).header.Get("X-Request-Id"))
	}
	assert.NotEmpty(t, s.send("POST /signout", "", "Sec-Fetch-Site", "cross-site").header.Get("X-Request-Id"))
	assert.NotContains(t, log.String(), "request_id", "the usual level is silent about requests that went as they should")

	s.sql("ALTER TABLE agents RENAME TO mislaid")
	for request, route := range map[string]string{
		"GET /broken/badly": "/broken/:how", "GET " + calls + "/agents": "/api/v1/w/:workspace/agents", "GET " + pages + "/agents": "/w/:workspace/agents",
	} {
		for range 2 { // the same failure is logged for each request
			failed := s.send(request, "")
			id := failed.header.Get("X-Request-Id")
			assert.Equal(t, http.StatusInternalServerError, failed.status)
			assert.Contains(t, failed.body, "(Request "+id+")")
			assert.Regexp(t, `"level":"ERROR".*"error":.*"request_id":"`+id+`","method":"GET","route":"`+route+`"`, log.String())
		}
	}
}

// blabbingProvider is an identity provider that refuses every code, quoting all that it was sent.
func blabbingProvider(t *testing.T) string {
	t.Helper()
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.Method == http.MethodGet {
			fmt.Fprintf(w, `{"issuer":"http://%s","authorization_endpoint":"http://%[1]s/auth","token_endpoint":"http://%[1]s/token","jwks_uri":"http://%[1]s/keys"}`, r.Host)
			return
		}
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"error":"invalid_grant","error_description":"Bad code %s for %s"}`, r.FormValue("code"), r.FormValue("client_secret"))
	}))
	t.Cleanup(provider.Close)
	return provider.URL
}

func TestNoSecretReachesTheLogOrTheMetrics(t *testing.T) {
	t.Parallel()
	const clientSecret, code, password = "the-client-secret", "the-provider-code", "the-database-password"
	log, ctx := new(journal), t.Context()
	logger := logs.New(log, logs.JSON, slog.LevelDebug)
	s := start(t, servertest.Options{Log: logger, Accounts: server.AccountsConfig{
		OIDC: oidc.Config{Issuer: blabbingProvider(t), ClientID: "intray", ClientSecret: clientSecret},
	}})
	link := s.Link(servertest.OwnerEmail)
	invitation := must(s.Owner.Invite(ctx, api.NewInvitation{Email: "member@example.com", Role: "member"}))
	hook := must(s.Owner.CreateHook(ctx, api.NewHook{Name: "alerts", Source: "generic"}))
	session := s.claim(s.Worker(), api.NewItem{Title: "Work"})
	secrets := []string{clientSecret, code, password, link, path.Base(invitation.URL), hook.ID, hook.Secret, s.Owner.Token, session.Token}

	drive := func() {
		state := must(url.Parse(s.send("GET "+view.ProviderPath, "").header.Get("Location"))).Query().Get("state")
		require.NotEmpty(t, state)
		secrets = append(secrets, state, s.browser.Jar.Cookies(must(url.Parse(s.URL)))[0].Value)
		s.send("GET "+oidc.CallbackPath+"?code="+code+"&state="+state, "")
		for _, target := range []string{account.LinkPath + link, invitation.URL, account.LinkPath + link + "/mistyped", "/" + link, calls + "/" + link} {
			for _, method := range []string{"GET ", "POST ", "PUT "} {
				s.send(method+target, "")
			}
		}
		s.send("POST "+hook.URL, `{"title":"Alert"}`, "Authorization", "Bearer "+hook.Secret)
		s.send("GET "+calls+"/items?token="+s.Owner.Token, "", "Authorization", "Bearer "+session.Token)
		s.send(link+" /healthz", "", "X-Request-Id", s.Owner.Token)
	}
	drive()
	s.sql("ALTER TABLE tokens RENAME TO mislaid; ALTER TABLE invitations RENAME TO lost; ALTER TABLE hooks RENAME TO gone")
	drive()
	logger.Error("Errors quote what they were given",
		"url", fmt.Errorf("reach postgres://intray:%s@db/intray?password=%[1]s", password),
		"settings", "host=db password='"+password+"'",
		"post", &url.Error{Op: "Post", URL: hook.URL, Err: http.ErrHandlerTimeout})
	s.Stop()

	for _, said := range []string{`"route":"` + account.LinkPath + `:secret"`, `"route":"` + oidc.CallbackPath, `"route":"unknown"`, "A request failed", "postgres://db"} {
		assert.Contains(t, log.String(), said)
	}
	scrape := s.private("/metrics").Body.String()
	for line := range strings.Lines(log.String()) {
		assert.True(t, json.Valid([]byte(line)), line)
	}
	for line := range strings.Lines(log.String() + scrape) {
		for _, secret := range secrets {
			assert.NotContains(t, line, secret)
		}
	}
	assert.NotContains(t, scrape, servertest.Workspace)
}
