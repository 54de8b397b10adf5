package web

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

// home leads to the person's first workspace.
func (s site) home(c echo.Context) error {
	principals, err := s.srv.Guard.Browser(c.Request())
	if errors.Is(err, auth.ErrUnknown) {
		return render(c, http.StatusOK, view.SignedOut("Intray has no passwords."))
	}
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, view.Home(principals[0].Workspace))
}

// offerSignIn spends nothing, since chat and mail programs fetch links to preview them.
func offerSignIn(c echo.Context) error {
	return render(c, http.StatusOK, view.SignIn())
}

func (s site) signIn(c echo.Context) error {
	err := s.srv.Guard.SignIn(c.Response(), c.Request(), c.Param("secret"))
	if errors.Is(err, auth.ErrUnknown) {
		const spent = "That link has been used or has expired."
		if _, err := s.srv.Guard.Browser(c.Request()); err == nil {
			return api.Refuse(http.StatusUnauthorized, spent+" You are still signed in.")
		}
		return render(c, http.StatusUnauthorized, view.SignedOut(spent))
	}
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/")
}

func (s site) signOut(c echo.Context) error {
	if err := s.srv.Guard.SignOut(c.Response(), c.Request()); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/")
}

func (s site) addAccountPages() {
	s.get("/", s.home)
	s.get("/signin/:secret", offerSignIn)
	s.post("/signin/:secret", s.signIn)
	s.post("/signout", s.signOut)
}

// signedOut says how to get in, after the reason why that is needed.
func (s site) signedOut(c echo.Context, status int, reason string) error {
	return render(c, status, view.SignedOut(reason))
}
