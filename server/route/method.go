package route

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
)

// Only has a route's path answer every other method with 405. By itself, echo answers 404 within a group.
func (a *API) Only(route string) {
	method, path, _ := strings.Cut(route, " ")
	// Without the wildcard, the group's own would win.
	a.group.RouteNotFound(pathParam.ReplaceAllString(path, ":$1")+"*", func(c echo.Context) error {
		if c.Param("*") != "" {
			return echo.ErrNotFound
		}
		c.Response().Header().Set(echo.HeaderAllow, method)
		return api.Refuse(http.StatusMethodNotAllowed, "This address takes only %s.", method)
	})
}
