package web

import (
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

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
