package route

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
)

// NewEcho makes the echo instance that the API and the pages share. It turns
// every error into a Problem, and refuses writes that another site's page sends.
func NewEcho(log *slog.Logger, publicURL string) *echo.Echo {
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
			if sameSite.Check(r) != nil {
				return api.Forbidden("This write came from another site's page, so it is refused.")
			}
			c.Response().Header().Set(echo.HeaderXContentTypeOptions, "nosniff")
			c.SetRequest(r.WithContext(context.WithValue(r.Context(), loggerKey{}, log)))
			return next(c)
		}
	})
	return e
}

type loggerKey struct{}

// logger gives the log of the server that is handling a request.
func logger(ctx context.Context) *slog.Logger {
	if log, ok := ctx.Value(loggerKey{}).(*slog.Logger); ok {
		return log
	}
	return slog.Default()
}
