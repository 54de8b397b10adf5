package web

import (
	"io"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/file"
	"github.com/intray/intray/web/preview"
	"github.com/intray/intray/web/view"
)

// addFiles adds the item's files, newest first, and then its parent's.
func (v visit) addFiles(t *view.Thread) error {
	for _, id := range []string{t.Item.ID, t.Item.Parent} {
		if id == "" {
			continue
		}
		listed, err := v.srv.Files.List(v.ctx, v.who, id)
		if err != nil {
			return err
		}
		for _, f := range slices.Backward(listed.Files) {
			t.Files = append(t.Files, view.File{File: f, Deletable: file.MayDelete(v.who, f) == nil})
		}
	}
	return nil
}

// addPreview opens the file that was asked for. It goes by name, so that a new version takes its place.
func (v visit) addPreview(t *view.Thread) error {
	at := slices.IndexFunc(t.Files, func(f view.File) bool { return t.FileKey(f) == v.QueryParam("file") })
	if at < 0 {
		return nil
	}
	t.Preview = &view.Preview{File: t.Files[at]}
	if !t.Preview.IsText() {
		return nil
	}
	_, start, err := v.readFile(t.Preview.ID, view.PreviewBytes)
	if api.StatusOf(err) == http.StatusNotFound { // it has gone since it was listed
		t.Preview = nil
		return nil
	}
	t.Preview.Text = preview.Text(start)
	return err
}

// design serves an HTML file to the sandboxed frame in a thread.
func (v visit) design() error {
	// In a tab of its own, under our address, it could pass for one of our pages.
	if place := v.Request().Header.Get("Sec-Fetch-Dest"); place != "" && place != "iframe" {
		return api.Forbidden("A design is shown only beside its thread. Open it from there.")
	}
	f, content, err := v.readFile(v.Param("id"), view.DesignBytes)
	if err != nil {
		return err
	}
	if f.Type != file.HTML || f.Size > view.DesignBytes {
		return api.NotFound("design", f.ID)
	}
	header := v.Response().Header()
	header.Set(echo.HeaderContentSecurityPolicy, file.Sandbox+"; frame-ancestors 'self'")
	header.Set("X-DNS-Prefetch-Control", "off")
	return v.HTML(http.StatusOK, preview.Design(content))
}

// readFile gives a file and its first bytes.
func (v visit) readFile(id string, limit int64) (api.File, []byte, error) {
	f, content, err := v.srv.Files.Open(v.ctx, v.who, id)
	if err != nil {
		return f, nil, err
	}
	start, err := io.ReadAll(io.LimitReader(content, limit))
	return f, start, err
}
