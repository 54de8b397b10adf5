package transfer

import (
	"mime"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/db/archive"
	"github.com/intray/intray/server/route"
)

// Routes adds the export to the API.
func (s *Service) Routes(a *route.API) {
	a.AddRaw(route.Call{Name: "export-workspace", Route: "GET /w/{workspace}/export", Summary: "Download the whole workspace"},
		"An archive, for intray admin import.", s.download)
}

// FileName gives the usual name of a workspace's export.
func FileName(slug string) string {
	return slug + "-" + time.Now().UTC().Format("20060102-150405") + archive.Extension
}

func (s *Service) download(c echo.Context) error {
	ctx := c.Request().Context()
	who := route.Caller(ctx)
	err := s.Export(ctx, who, attachment{c.Response(), FileName(who.Workspace)})
	if err != nil && c.Response().Committed {
		_ = route.Explain(ctx, err) // which logs it
		panic(http.ErrAbortHandler) // so that no client takes a part for the whole
	}
	return err
}

// attachment is a reply that becomes a file with its first bytes, and until then can still be a refusal.
type attachment struct {
	reply *echo.Response
	name  string
}

func (a attachment) Write(p []byte) (int, error) {
	if !a.reply.Committed {
		header := a.reply.Header()
		header.Set(echo.HeaderContentType, "application/gzip")
		header.Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": a.name}))
		header.Set("X-Accel-Buffering", "no") // or nginx would spool it to disk
	}
	return a.reply.Write(p)
}
