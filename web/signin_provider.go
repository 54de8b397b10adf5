package web

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/auth/oidc"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

const maxNext = 1000 // bytes, so that it fits in a cookie

var errNoProvider = api.Refuse(http.StatusNotFound, "This server has no identity provider. Whoever runs it can set one with --oidc-issuer.")

// errand is what a browser goes to the provider for.
type errand struct {
	next       string // where to go afterwards
	invitation string // a secret to spend
	attachTo   string // the browser session whose person gets the identity
}

func (s site) toProvider(c echo.Context) error {
	address, err := s.begin(c, errand{next: c.QueryParam("next")})
	return then(c, err, address)
}

// handOver answers a form's post with a page that moves on to the provider. A
// redirect would break the pages' policy, which keeps forms to this site.
func (s site) handOver(c echo.Context, e errand) error {
	address, err := s.begin(c, e)
	if err != nil {
		return err
	}
	c.Response().Header().Set("Refresh", "0; url="+address)
	return render(c, http.StatusOK, view.HandOver(address))
}

func (s site) begin(c echo.Context, e errand) (string, error) {
	if s.srv.Account.Provider == nil {
		return "", errNoProvider
	}
	carried := url.Values{"next": {localPath(e.next)}, "invitation": {e.invitation}, "attach": {e.attachTo}}
	address, err := s.srv.Account.Provider.Start(c.Response(), c.Request(), carried)
	return address, signInFailure(err)
}

func (s site) fromProvider(c echo.Context) error {
	if s.srv.Account.Provider == nil {
		return errNoProvider
	}
	ctx := c.Request().Context()
	identity, carried, err := s.srv.Account.Provider.Finish(c.Response(), c.Request())
	if err != nil {
		return signInFailure(err)
	}
	next := localPath(carried.Get("next"))
	if attachTo := carried.Get("attach"); attachTo != "" {
		principals, err := s.srv.Guard.Browser(c.Request())
		if err != nil || principals[0].ID != attachTo {
			return api.Conflict("The browser session that asked to attach this identity has ended. Sign in and try again.")
		}
		return then(c, s.srv.Account.Attach(ctx, principals[0], identity), next)
	}
	session, err := s.srv.Account.ByIdentity(ctx, identity, carried.Get("invitation"), device(c))
	if err != nil {
		return err
	}
	return s.enter(c, session, next)
}

func signInFailure(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, oidc.ErrProvider):
		return api.Refuse(http.StatusServiceUnavailable, "The sign-in failed: %v.", err)
	default:
		return api.Refuse(http.StatusBadRequest, "The sign-in failed: %v.", err)
	}
}

// localPath gives a path on this site: the one given, or else the root.
// Browsers read a backslash as a slash, and drop tabs and line ends.
func localPath(path string) string {
	if len(path) > maxNext || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") ||
		strings.ContainsFunc(path, func(r rune) bool { return r <= ' ' || r > '~' || r == '\\' }) {
		return "/"
	}
	return path
}
