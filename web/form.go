package web

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
	"github.com/intray/intray/web/view"
)

const maxForm = 64 << 10 // bytes

// form takes the posts of a plain form from the members of the workspace that its path names.
func (s site) form(path string, handle func(visit) error) { s.post(path, smallForm(s.inside(handle))) }

// formBody is small enough to need no room, so it can be read before its sender is known.
var formBody = route.Body{
	Limit: maxForm, Timeout: route.BodyTimeout,
	TooLarge: api.Refuse(http.StatusRequestEntityTooLarge, "The form is over the limit of %d KiB. Shorten it, or use the command line.", maxForm>>10),
}

func smallForm(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		if _, err := formBody.Read(c, ""); err != nil {
			return err
		}
		if r.ParseForm() != nil {
			return api.Invalid("The form can't be read. Send it again from its page.")
		}
		return next(c)
	}
}

// word reads a field of a form without the spaces around it.
func (v visit) word(name string) string { return strings.TrimSpace(v.FormValue(name)) }

// then redirects, unless there is an error to report.
func then(c echo.Context, err error, address string) error {
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, address)
}

func (v visit) backTo(path string, err error) error {
	return then(v, err, view.Home(v.who.Workspace)+path)
}
