package server

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
)

// checkProtocol turns away a worker whose protocol this server doesn't speak,
// before any of its calls can be misread. Other clients name none.
func checkProtocol(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		named := c.Request().Header.Get(api.ProtocolHeader)
		if named == "" {
			return next(c)
		}
		switch protocol, err := strconv.Atoi(named); {
		case err != nil:
			return api.Refuse(http.StatusBadRequest, "%s must be a number, such as %d.", api.ProtocolHeader, api.Protocol)
		case protocol < api.OldestProtocol:
			return api.Refuse(http.StatusUpgradeRequired,
				"This worker speaks protocol %d, and the server needs at least %d. Upgrade the worker to Intray %s and start it again; it will then deliver the results that it holds.",
				protocol, api.OldestProtocol, api.Release)
		case protocol > api.Protocol:
			// To the worker this is an outage: during an upgrade, the next replica may be newer.
			return api.Refuse(http.StatusServiceUnavailable,
				"This worker speaks protocol %d, and the server only up to %d. Upgrade the server, or run Intray %s on the worker.",
				protocol, api.Protocol, api.Release)
		}
		return next(c)
	}
}
