// Package web serves the inbox to browsers.
//
// Every page is drawn here from the features' own functions, which make each
// permission check. The scripts in static keep a page current by fetching it
// again, and write through the JSON API under the same cookie.
package web

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/route"
	"github.com/intray/intray/web/static"
	"github.com/intray/intray/web/view"
)

// policy lets a page run and load only our own files.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
	"frame-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// site holds the handlers.
type site struct {
	srv      *server.Server
	compress echo.MiddlewareFunc
}

// workspace starts the path of every page that belongs to one.
const workspace = "/w/:workspace"

// Mount adds the pages to the server.
func Mount(srv *server.Server) {
	s := site{srv, middleware.Gzip()}
	s.get(static.Prefix+"*", echo.WrapHandler(http.HandlerFunc(static.Serve)))
	s.addListPages()
	s.addAccountPages()
	s.addThreadPages()
	s.addProjectPages()
	s.addReviewPages()
	s.addFleetPages()
	s.addAutomationPages()
	s.addWebhookPages()
	s.addNotificationPages()
	s.addMemoryPages()
	s.addKitPages()
	s.addReferencePage()
}

func (s site) get(path string, handle echo.HandlerFunc) {
	s.srv.Echo.Match([]string{http.MethodGet, http.MethodHead}, path, handle, s.compress, protect, s.explain)
}

func (s site) post(path string, handle echo.HandlerFunc) {
	s.srv.Echo.POST(path, handle, protect, s.explain)
}

func protect(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set(echo.HeaderContentSecurityPolicy, policy)
		header.Set(echo.HeaderXContentTypeOptions, "nosniff")
		header.Set(echo.HeaderReferrerPolicy, "same-origin")
		header.Set(echo.HeaderCacheControl, "no-store")
		return next(c)
	}
}

// explain turns an error into a page, unless a script asked for JSON.
func (s site) explain(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := next(c)
		switch {
		case err == nil, c.Response().Committed, strings.Contains(c.Request().Header.Get(echo.HeaderAccept), "json"):
			return err
		case errors.Is(err, auth.ErrUnknown):
			return s.signedOut(c, http.StatusUnauthorized, "You are signed out.")
		}
		problem := route.Explain(c.Request().Context(), err)
		return render(c, problem.Status, view.Refusal(problem))
	}
}

func render(c echo.Context, status int, page templ.Component) error {
	c.Response().Header().Set(echo.HeaderContentType, echo.MIMETextHTMLCharsetUTF8)
	c.Response().WriteHeader(status)
	// A stalled database ends the request's context, and its refusal must still be drawn.
	return page.Render(context.WithoutCancel(c.Request().Context()), c.Response())
}

// show draws a page, unless there is an error to report.
func show(c echo.Context, err error, page templ.Component) error {
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, page)
}
