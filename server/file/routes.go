package file

import (
	"context"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

// Sandbox is the content security policy of a file that a browser draws: it has
// no origin, runs nothing and fetches nothing.
const Sandbox = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'; base-uri 'none'"

// Routes adds the file calls to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "list-files", Route: "GET /w/{workspace}/items/{id}/files", Summary: "List an item's files"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Files, error) {
			return s.List(ctx, who, in.ID)
		})
	a.AddRaw(route.Call{Name: "put-file", Route: "PUT /w/{workspace}/items/{id}/files", Summary: "Add the body as the file that ?name= names", Also: http.StatusCreated},
		"The file, as it is listed. The status is 201 unless the item already had these bytes under this name.", s.upload)
	a.AddRaw(route.Call{Name: "get-file", Route: "GET /w/{workspace}/files/{id}", Summary: "Download a file"}, "Its bytes.", s.download)
	route.AddEmpty(a, route.Call{Name: "delete-file", Route: "DELETE /w/{workspace}/files/{id}", Summary: "Delete a file"},
		func(ctx context.Context, who auth.Principal, in *route.Target) error {
			return s.Delete(ctx, who, in.ID)
		})
}

func (s *Service) upload(c echo.Context) error {
	r := c.Request()
	route.Allow(c, route.UploadTimeout)
	file, added, err := s.Put(r.Context(), route.Caller(r.Context()), Upload{Item: c.Param("id"), Name: c.QueryParam("name"), Content: r.Body, Size: r.ContentLength})
	switch {
	case err != nil:
		return err
	case added:
		return c.JSON(http.StatusCreated, file)
	}
	return c.JSON(http.StatusOK, file)
}

// download serves bytes that a page can use as an image, and that a browser otherwise only saves.
func (s *Service) download(c echo.Context) error {
	r := c.Request()
	file, content, err := s.Open(r.Context(), route.Caller(r.Context()), c.Param("id"))
	if err != nil {
		return err
	}
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, file.Type)
	header.Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(file.Name)}))
	header.Set(echo.HeaderContentSecurityPolicy, Sandbox)
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set(echo.HeaderCacheControl, "private, no-cache")
	header.Set("ETag", strconv.Quote(file.SHA256))
	if strings.Contains(r.Header.Get("Range"), ",") {
		r.Header.Del("Range") // thousands of small ranges would each cost a query
	}
	http.ServeContent(c.Response(), r, "", time.Time{}, content)
	return nil
}
