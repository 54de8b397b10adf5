package route

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
)

type callerKey struct{}

// Caller gives the principal of the request that ctx belongs to.
func Caller(ctx context.Context) auth.Principal {
	who, _ := ctx.Value(callerKey{}).(auth.Principal)
	return who
}

// authenticate finds the request's principal in the workspace that its path
// names, before anything of the body is read.
func authenticate(guard *auth.Guard) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			r := c.Request()
			principals, err := guard.Request(r)
			if err != nil {
				return err
			}
			slug := c.Param("workspace")
			for _, who := range principals {
				if slug == "" || who.Workspace == slug {
					c.Response().Header().Set("Cache-Control", "no-store")
					r.Header.Set("Content-Type", "application/json") // whatever curl -d calls it
					c.SetRequest(r.WithContext(context.WithValue(r.Context(), callerKey{}, who)))
					return next(c)
				}
			}
			return api.Refuse(http.StatusNotFound, "This credential has no workspace %.64q. Check the workspace in the URL.", slug)
		}
	}
}
