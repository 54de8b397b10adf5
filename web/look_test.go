package web_test

import (
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

func TestListsAndDialogsAreAccessibleAndFit(t *testing.T) {
	s := start(t)
	tab := s.browse()
	tab.Audit() // the first run
	s.addProjects(api.Project{Slug: "shop"})
	s.file(s.Owner, api.NewItem{Title: "Fix the cart", Project: "shop"})
	s.file(s.Owner, api.NewItem{Title: "Park this", Start: api.StartLater})
	s.ask("Ship?")
	for _, look := range []struct {
		theme string
		width int64
	}{{"light", 1440}, {"dark", 390}} {
		tab.Theme(look.theme)
		tab.Resize(look.width, 844)
		for _, path := range []string{"/working", "/later", "/done", "/search?q=ship", ""} {
			s.show(tab, path)
			tab.Audit()
			assert.LessOrEqual(t, browsertest.Eval[int64](tab, "document.documentElement.scrollWidth"), look.width, path)
		}
		for keys, shown := range map[string]string{"n": "#compose", "g": "#choice-0", "l": "#choice-0", "?": "#help", "x": "#bulk"} {
			tab.Press(keys)
			tab.See(shown, "")
			tab.Audit()
			tab.Press(browsertest.Escape)
			tab.Miss(shown, "")
		}
	}
	assert.GreaterOrEqual(t, browsertest.Eval[int](tab, `document.querySelector(".option").offsetHeight`), 44, "a thumb's height")
}

func TestTheInboxIsInstallable(t *testing.T) {
	tab := start(t).browse()
	manifest := browsertest.Ask(tab, page.GetAppManifest, page.GetAppManifestParams{})
	assert.Contains(t, manifest.Data, `"standalone"`)
	assert.Empty(t, manifest.Errors)
	assert.Empty(t, browsertest.Ask(tab, page.GetInstallabilityErrors, cdp.Empty{}).InstallabilityErrors)
}

func TestScriptInListsAndDialogsStaysText(t *testing.T) {
	const script = `"><img class=x src=x onerror=alert(1)><script class=x>1</script>`
	s := start(t)
	s.Person("owner@example.com", "side", auth.RoleOwner)
	_, err := s.Pool.Exec(t.Context(), "UPDATE workspaces SET name = $1 WHERE slug = 'side'", script)
	require.NoError(t, err)
	tab := s.browse()
	tab.Tolerate("422")
	staysText := func(selector string) {
		t.Helper()
		tab.See(selector, `"><img class=x`)
		assert.Zero(t, browsertest.Eval[int](tab, `document.querySelectorAll(".x, img").length`))
	}
	tab.Press("n")
	tab.Fill("#compose-text", script)
	tab.Submit()
	claim, _ := s.claim()
	s.log(claim, 0, api.LogTool+script)
	s.show(tab, "/working")
	staysText(".row .title")
	staysText(".row .progress")
	tab.Press("l")
	staysText("#palette-subject")
	tab.Fill("#palette-text", script)
	tab.See("#palette-note", "img")
	tab.Press(browsertest.Escape + "g")
	staysText("#palette-choices")
	tab.Press(browsertest.Escape + "/")
	tab.Fill("#palette-text", script)
	staysText("#palette-choices")
	tab.Press(browsertest.Enter)
	staysText("#words")
	tab.Click("#switcher summary")
	staysText("#switcher")
}
