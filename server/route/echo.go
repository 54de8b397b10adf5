package route

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
)

// NewEcho makes the echo instance that the API and the pages share. It turns
// every error into a Problem, refuses writes that another site's page sends, and
// bounds the time and the memory that bodies and replies take.
func NewEcho(publicURL string) *echo.Echo {
	sameSite := http.NewCrossOriginProtection()
	if public, err := url.Parse(publicURL); err == nil {
		// Behind a proxy, the Host header may not be the public one. With no public URL, it must be.
		_ = sameSite.AddTrustedOrigin(public.Scheme + "://" + public.Host)
	}
	e := echo.New()
	e.HTTPErrorHandler = writeError
	e.Use(func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			r := c.Request()
			traceOf(r.Context()).Route = cmp.Or(c.Path(), unknownRoute)
			if sameSite.Check(r) != nil {
				return api.Forbidden("This write came from another site's page, so it is refused.")
			}
			c.Response().Header().Set(echo.HeaderXContentTypeOptions, "nosniff")
			return next(c)
		}
	}, cutStalled, newRoom().admit)
	return e
}
