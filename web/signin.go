package web

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/oidc"
	"github.com/intray/intray/server/account"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/team"
	"github.com/intray/intray/web/view"
)

func (s site) addAccountPages() {
	paced := paceSignIns()
	s.get("/", s.home)
	s.get(account.LinkPath+":secret", offerSignIn)
	s.post(account.LinkPath+":secret", paced(s.signIn))
	s.get(team.JoinPath+":secret", paced(s.offerToJoin))
	s.post(team.JoinPath+":secret", paced(smallForm(s.join)))
	s.get(view.ProviderPath, paced(s.toProvider))
	s.get(oidc.CallbackPath, paced(s.fromProvider))
	s.post("/signout", s.signOut)
	s.addProfilePages()
	s.addTeamPages()
	s.addTokenPages()
}

// home leads to the person's first workspace.
func (s site) home(c echo.Context) error {
	principals, err := s.srv.Guard.Browser(c.Request())
	if errors.Is(err, auth.ErrUnknown) {
		return s.signedOut(c, http.StatusOK, "Intray has no passwords.")
	}
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, view.Home(principals[0].Workspace))
}

// signedOut says how to get in, after the reason why that is needed.
func (s site) signedOut(c echo.Context, status int, reason string) error {
	if s.srv.Account.Provider == nil {
		return render(c, status, view.SignedOut(reason))
	}
	next := "/"
	if r := c.Request(); r.Method == http.MethodGet {
		next = r.URL.RequestURI()
	}
	return render(c, status, view.OfferProvider(reason, next))
}

// offerSignIn spends nothing, since chat and mail programs fetch links to preview them.
func offerSignIn(c echo.Context) error {
	return render(c, http.StatusOK, view.SignIn())
}

func (s site) signIn(c echo.Context) error {
	session, err := s.srv.Account.ByLink(c.Request().Context(), c.Param("secret"), device(c))
	if errors.Is(err, auth.ErrUnknown) {
		const spent = "That link has been used or has expired."
		if _, err := s.srv.Guard.Browser(c.Request()); err == nil {
			return api.Refuse(http.StatusUnauthorized, spent+" You are still signed in.")
		}
		return s.signedOut(c, http.StatusUnauthorized, spent)
	}
	if err != nil {
		return err
	}
	return s.enter(c, session, "/")
}

func (s site) offerToJoin(c echo.Context) error {
	welcome, err := s.srv.Account.Invitation(c.Request().Context(), c.Param("secret"))
	if err != nil {
		return err
	}
	page := view.Join{Welcome: welcome, ByProvider: s.srv.Account.Provider != nil}
	switch principals, err := s.srv.Guard.Browser(c.Request()); {
	case err == nil:
		page.SignedInAs = principals[0].Label
	case !errors.Is(err, auth.ErrUnknown):
		return err
	}
	return render(c, http.StatusOK, page.HTML())
}

// join spends an invitation on whoever is signed in, or else on a new account.
func (s site) join(c echo.Context) error {
	ctx, secret := c.Request().Context(), c.Param("secret")
	welcome, err := s.srv.Account.Invitation(ctx, secret)
	if err != nil {
		return err
	}
	home := view.Home(welcome.Workspace.Slug)
	switch principals, err := s.srv.Guard.Browser(c.Request()); {
	case err == nil:
		return then(c, s.srv.Account.Join(ctx, principals[0], secret), home)
	case !errors.Is(err, auth.ErrUnknown):
		return err
	case s.srv.Account.Provider != nil:
		return s.handOver(c, errand{next: home, invitation: secret})
	}
	session, err := s.srv.Account.ByInvitation(ctx, secret, c.FormValue("name"), device(c))
	if err != nil {
		return err
	}
	return s.enter(c, session, home)
}

func (s site) enter(c echo.Context, session auth.Token, next string) error {
	return then(c, s.srv.Guard.SetCookie(c.Response(), c.Request(), session), next)
}

func (s site) signOut(c echo.Context) error {
	return then(c, s.srv.Guard.SignOut(c.Response(), c.Request()), "/")
}
