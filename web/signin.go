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
	s.get(account.LinkPath+":secret", s.offerSignIn)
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
func (s site) offerSignIn(c echo.Context) error {
	holder, err := s.srv.Account.LinkHolder(c.Request().Context(), c.Param("secret"))
	return show(c, err, view.SignIn(holder))
}

// present gives whoever the browser is signed in as, or the zero principal.
func (s site) present(c echo.Context) (auth.Principal, error) {
	switch principals, err := s.srv.Guard.Browser(c.Request()); {
	case err == nil:
		return principals[0], nil
	case errors.Is(err, auth.ErrUnknown):
		return auth.Principal{}, nil
	default:
		return auth.Principal{}, err
	}
}

func (s site) signIn(c echo.Context) error {
	const spent = "That link has been used or has expired."
	who, err := s.present(c)
	if err != nil {
		return err
	}
	switch session, err := s.srv.Account.ByLink(c.Request().Context(), c.Param("secret"), who.PersonID, device(c)); {
	case err == nil:
		return s.enter(c, session, "/")
	case !errors.Is(err, auth.ErrUnknown):
		return err
	case who.IsPerson():
		return api.Refuse(http.StatusUnauthorized, spent+" You are still signed in.")
	}
	return s.signedOut(c, http.StatusUnauthorized, spent)
}

func (s site) offerToJoin(c echo.Context) error {
	welcome, err := s.srv.Account.Invitation(c.Request().Context(), c.Param("secret"))
	if err != nil {
		return err
	}
	who, err := s.present(c)
	return show(c, err, view.Join{Welcome: welcome, SignedInAs: who.Label, ByProvider: s.srv.Account.Provider != nil}.HTML())
}

// join spends an invitation on whoever is signed in, or else on a new account.
func (s site) join(c echo.Context) error {
	ctx, secret := c.Request().Context(), c.Param("secret")
	welcome, err := s.srv.Account.Invitation(ctx, secret)
	if err != nil {
		return err
	}
	home := view.Home(welcome.Workspace.Slug)
	switch who, err := s.present(c); {
	case err != nil:
		return err
	case who.IsPerson():
		return then(c, s.srv.Account.Join(ctx, who, secret), home)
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
