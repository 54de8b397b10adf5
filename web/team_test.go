package web_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web"
	"github.com/intray/intray/web/browsertest"
)

// secretShown gives what a page shows only once.
func secretShown(tab *browsertest.Tab) string {
	tab.See(".outside pre", "intray_")
	tab.Audit()
	return browsertest.Eval[string](tab, `document.querySelector("pre").innerText`)
}

func TestASmallTeamNeedsOnlyLinks(t *testing.T) {
	s := start(t)
	owner := s.browse()
	s.show(owner, "/members")
	owner.Fill("#invite input", "designer@example.com")
	owner.Click("#invite button")

	guest := browsertest.Open(t)
	guest.Tolerate("404")
	guest.Visit(secretShown(owner))
	guest.Audit()
	guest.Fill("input", "<b>Designer")
	guest.Click("button")
	guest.Live()
	s.show(guest, "/members")
	guest.Miss("select, #invite, .confirm", "")

	s.show(owner, "/members")
	const designer = "tbody tr:nth-child(2) "
	owner.See(designer, "<b>Designer (unverified)")
	owner.Audit()
	browsertest.Eval[string](owner, `document.querySelector("`+designer+`select").value = "viewer"`)
	owner.Click(designer + ".inline button")
	owner.See("#toast", "Saved")
	guest.See(designer, "viewer")
	owner.Click(designer + ".confirm summary")
	owner.Click(designer + ".confirm button")
	owner.Miss("tr", "Designer")
	guest.See("main", "You have no workspace")
	guest.Click("a.button")
	guest.See(".sidebar", "Personal")

	s.show(owner, "/audit")
	owner.See("tr", "from member to viewer")
	owner.Audit()
}

func TestAddingAWorkerAndRevokingIt(t *testing.T) {
	s := start(t)
	tab := s.browse()
	s.show(tab, "/tokens/worker")
	tab.See("main", "subscription pays")
	tab.Audit()
	tab.Click("input[name=shared][value=true]")
	tab.Fill("#new-worker input[name=name]", "build box")
	tab.Click("#new-worker button")
	token, command, _ := strings.Cut(strings.TrimPrefix(secretShown(tab), "INTRAY_TOKEN="), " ")
	assert.Equal(t, "intray worker --url "+s.URL, command)
	_, err := s.Client(token).Claim(t.Context(), api.ClaimRequest{})
	require.NoError(t, err)

	s.show(tab, "/tokens")
	const newest = "tbody tr:first-child "
	tab.See(newest, "shared worker")
	tab.Audit()
	tab.Click(newest + "summary")
	tab.Click(newest + "button")
	tab.Miss("tr", "build box")
	_, err = s.Client(token).Me(t.Context())
	assert.Equal(t, http.StatusUnauthorized, api.StatusOf(err))
}

func TestLeavingLeadsHomeThoughARefreshFailsOnTheWay(t *testing.T) {
	t.Parallel()
	const page = "/w/side/workspace"
	var leaving atomic.Bool
	refreshed, noteRefresh := context.WithCancel(t.Context())
	defer noteRefresh()
	s := scene{t: t, Server: servertest.Start(t, servertest.Options{Mount: func(srv *server.Server) {
		web.Mount(srv)
		srv.Echo.Pre(func(next echo.HandlerFunc) echo.HandlerFunc {
			return func(c echo.Context) error {
				if c.Request().URL.Path == "/" && leaving.Load() {
					<-refreshed.Done()
				}
				err := next(c)
				if c.Request().URL.Path == page && c.Response().Status == http.StatusNotFound {
					noteRefresh()
				}
				return err
			}
		})
	}})}
	s.Person(servertest.OwnerEmail, "side", auth.RoleMember)
	tab := s.browse()
	tab.Tolerate("404")
	tab.Visit(s.URL + page)
	tab.Live()
	leaving.Store(true)
	tab.Click("#leave summary")
	tab.Click("#leave button")
	tab.Wait(`location.pathname === "` + home + `"`)
}

func TestAWorkspaceFromCreationToPurge(t *testing.T) {
	s := start(t)
	tab := s.browse()
	for _, status := range []string{"404", "409"} {
		tab.Tolerate(status)
	}
	tab.Visit(s.URL + "/account")
	tab.Live()
	tab.Audit()
	tab.Fill("#new-workspace [name=name]", "Side project")
	tab.Fill("#new-workspace [name=slug]", "acme")
	tab.Press(browsertest.Enter)
	tab.See("#new-workspace .refusal", "is taken")
	tab.Fill("#new-workspace [name=slug]", "side")
	tab.Press(browsertest.Enter)
	tab.Wait(`location.pathname === "/w/side"`)

	tab.Visit(s.URL + "/w/side/workspace")
	tab.Live()
	tab.See("h2", "Side project")
	tab.Fill("#rename input", "Old project")
	tab.Press(browsertest.Enter)
	tab.See("h2", "Old project")
	tab.Click("#leave summary")
	tab.Click("#leave button")
	tab.See(".outside", "last owner")
	tab.Visit(s.URL + "/w/side/workspace")
	tab.Live()
	tab.Click("#archive summary")
	tab.Click("#archive button")
	tab.See("h2", "Archived")
	tab.Click("#purge summary")
	tab.Audit()
	tab.Fill("#purge input", "side")
	tab.Press(browsertest.Enter)
	tab.Wait(`location.pathname === "` + home + `"`)
	left, err := s.Owner.Workspaces(t.Context())
	require.NoError(t, err)
	assert.Len(t, left.Workspaces, 1)
}
