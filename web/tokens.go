package web

import (
	"cmp"
	"strconv"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

func (s site) addTokenPages() {
	s.get(workspace+"/tokens", s.inside(visit.tokensPage))
	s.get(workspace+"/tokens/worker", s.inside(func(v visit) error {
		frame, err := v.frame()
		return show(v, cmp.Or(access.Check(v.who, access.Decide), err), view.AddWorker(frame))
	}))
	s.form(workspace+"/tokens", visit.createToken)
	s.form(workspace+"/tokens/:id/revoke", func(v visit) error {
		return v.backTo("/tokens", v.srv.Tokens.Revoke(v.ctx, v.who, v.Param("id")))
	})
	s.get(api.LoginPath, s.inside(func(v visit) error {
		key, err := api.ParseLoginKey(v.QueryParam("key"))
		return show(v, err, view.OfferLogin(v.all, v.who, key, auth.Tidy(v.QueryParam("name"))))
	}))
	s.form(workspace+"/tokens/terminal", visit.letTerminalIn)
}

func (v visit) tokensPage() error {
	tokens, err := v.srv.Tokens.List(v.ctx, v.who)
	if err != nil {
		return err
	}
	frame, err := v.frame()
	return show(v, err, view.Tokens(frame, tokens, v.srv.Account.PublicURL))
}

func (v visit) createToken() error {
	seconds, err := strconv.Atoi(cmp.Or(v.FormValue("expires_in"), "0"))
	if err != nil {
		return api.Invalid("Choose when the token expires from the list.")
	}
	in := api.NewToken{Kind: v.FormValue("kind"), Name: v.FormValue("name"), Shared: v.FormValue("shared") == "true", ExpiresIn: seconds}
	token, err := v.srv.Tokens.Create(v.ctx, v.who, in)
	if auth.Kind(in.Kind) == auth.KindWorker {
		return show(v, err, view.WorkerCommand(v.who.Workspace, v.srv.Account.PublicURL, token.Token))
	}
	return show(v, err, view.NewToken(v.who.Workspace, token.Token))
}

func (v visit) letTerminalIn() error {
	key, err := api.ParseLoginKey(v.FormValue("key"))
	if err == nil {
		err = v.srv.Tokens.Approve(v.ctx, v.who, v.FormValue("name"), key)
	}
	return show(v, err, view.LoggedIn(v.who.Workspace))
}
