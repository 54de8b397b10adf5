package web

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
	"github.com/intray/intray/web/view"
)

const maxForm = 64 << 10 // bytes

func (s site) addProfilePages() {
	s.get("/account", s.inside(visit.account))
	s.form("/account/name", func(v visit) error {
		return v.toAccount(v.srv.Account.Rename(v.ctx, v.who, v.FormValue("name")))
	})
	s.form("/account/identities", func(v visit) error {
		return s.handOver(v, errand{next: "/account", attachTo: v.who.ID})
	})
	s.form("/account/browsers/end", func(v visit) error {
		return v.toAccount(v.srv.Account.EndOtherBrowsers(v.ctx, v.who))
	})
	s.form("/account/browsers/:id/end", func(v visit) error {
		return v.toAccount(v.srv.Account.EndBrowser(v.ctx, v.who, v.Param("id")))
	})
	s.form("/account/link", func(v visit) error {
		link, err := v.srv.Account.Link(v.ctx, v.who)
		return show(v, err, view.OwnLink(link))
	})
	s.form("/account/workspaces", func(v visit) error {
		made, err := v.srv.Team.Create(v.ctx, v.who, api.NewWorkspace{Slug: v.FormValue("slug"), Name: v.FormValue("name")})
		return then(v, err, view.Home(made.Slug))
	})
}

func (v visit) account() (err error) {
	page := view.Account{Browser: v.who.ID}
	if provider := v.srv.Account.Provider; provider != nil {
		page.Issuer = provider.Issuer
	}
	if page.Frame, err = v.frame(); err != nil {
		return err
	}
	if page.Profile, err = v.srv.Account.Profile(v.ctx, v.who); err != nil {
		return err
	}
	page.Mine, err = v.srv.Team.Workspaces(v.ctx, v.who)
	return show(v, err, page.HTML())
}

func (v visit) toAccount(err error) error { return then(v, err, "/account") }

// form takes the posts of a plain form from the members of the workspace that its path names.
func (s site) form(path string, handle func(visit) error) { s.post(path, smallForm(s.inside(handle))) }

// formBody is small enough to need no room, so it can be read before its sender is known.
var formBody = route.Body{
	Limit: maxForm, Timeout: route.BodyTimeout,
	TooLarge: api.Refuse(http.StatusRequestEntityTooLarge, "The form is over the limit of %d KiB. Shorten it, or use the command line.", maxForm>>10),
}

func smallForm(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		if _, err := formBody.Read(c, ""); err != nil {
			return err
		}
		if r.ParseForm() != nil {
			return api.Invalid("The form can't be read. Send it again from its page.")
		}
		return next(c)
	}
}

// then redirects, unless there is an error to report.
func then(c echo.Context, err error, address string) error {
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, address)
}

// show draws a page, unless there is an error to report.
func show(c echo.Context, err error, page templ.Component) error {
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, page)
}
