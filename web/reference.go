package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/web/view"
)

// addReferencePage draws the OpenAPI document, and is as public as that.
func (s site) addReferencePage() {
	s.get("/docs", func(c echo.Context) error { return render(c, http.StatusOK, view.Reference(s.srv.OpenAPI())) })
}
