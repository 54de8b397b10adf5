package web_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web/browsertest"
	"github.com/intray/intray/web/static"
)

func TestALinkSurvivesAPreviewAndWorksOnce(t *testing.T) {
	s := start(t)
	link := s.link()
	preview, err := http.Get(link)
	require.NoError(t, err)
	require.NoError(t, preview.Body.Close())
	assert.Equal(t, http.StatusOK, preview.StatusCode)
	assert.Empty(t, preview.Cookies())

	tab := browsertest.Open(t)
	tab.Tolerate("401")
	tab.Visit(s.URL)
	tab.See("main", "intray admin link")

	tab.Visit(link)
	tab.See("button:focus", "Sign in")
	tab.Press(browsertest.Enter)
	tab.Live()
	assert.Equal(t, home, browsertest.Eval[string](tab, "location.pathname"))

	other := tab.NewTab()
	other.Tolerate("401")
	other.Visit(link)
	other.Click("button")
	other.See("main", "has been used or has expired. You are still signed in.")
	other.Click("a.button")
	other.Click(".account summary")
	other.Click("form[action='/signout'] button")
	other.See("main", "intray admin link")
	tab.See("main", "You are signed out")

	tab.Visit(link)
	tab.Click("button")
	tab.See("main", "has been used")
	// In a tab of its own: Chromium can abort a visit that follows a form's answer so closely.
	last := tab.NewTab()
	last.Tolerate("401")
	last.Visit(s.URL + home)
	last.See("main", "You are signed out")
}

func TestAnotherWorkspacesPagesDoNotExist(t *testing.T) {
	s := start(t)
	rival := s.Person("rival@example.com", "rival", auth.RoleOwner)
	secret := s.file(rival, api.NewItem{Title: "Confidential", Body: "Confidential"})
	s.worker = s.Token(rival, api.NewToken{Kind: "worker"})
	claim, _ := s.claim()
	s.log(claim, 0, "Confidential")
	item := "/items/" + secret.ID
	things := []string{item, item + "/text/body", item + "/text/body?seq=1", "/sessions/" + claim.ID + "/log"}

	fetch := s.fetcher()
	missing := func(path string) {
		page := fetch(path)
		assert.Equal(t, http.StatusNotFound, page.status, path)
		assert.NotContains(t, page.body, "Confidential", path)
	}
	for _, path := range []string{"", "/working", "/projects"} {
		missing("/w/rival" + path)
	}
	for _, path := range things {
		missing("/w/rival" + path)
		missing(home + path)
	}

	s.Person(servertest.OwnerEmail, "rival", auth.RoleViewer)
	fetch = s.fetcher()
	for _, path := range things {
		page := fetch("/w/rival" + path)
		assert.Contains(t, page.body, "Confidential", "a member reads %s", path)
		missing(home + path)
	}
}

func TestBadAddressesAreRefused(t *testing.T) {
	s := start(t)
	item := home + "/items/" + s.ask("Ship?").ID
	fetch := s.fetcher()
	for path, want := range map[string]int{
		home + "/items/%00":          http.StatusNotFound,
		home + "/sessions/%ff/log":   http.StatusNotFound,
		home + "?cursor=x":           http.StatusUnprocessableEntity,
		item + "?cursor=x":           http.StatusUnprocessableEntity,
		item + "/text/result":        http.StatusNotFound,
		item + "/text/body?seq=9999": http.StatusNotFound,
		static.URL("static.go"):      http.StatusNotFound,
		static.URL("vendor"):         http.StatusNotFound,
	} {
		page := fetch(path)
		assert.Equal(t, want, page.status, path)
	}
}

func TestOnlyCurrentFilesAreCached(t *testing.T) {
	fetch := start(t).fetcher()
	for path, want := range map[string]string{home: "no-store", static.URL("app.js"): "immutable", "/static/old/app.js": "no-store"} {
		page := fetch(path)
		assert.Equal(t, http.StatusOK, page.status, path)
		assert.Contains(t, page.header.Get("Cache-Control"), want, path)
		assert.Contains(t, page.header.Get("Content-Security-Policy"), "default-src 'none'", path)
	}
}
