package checkpoint

import (
	"context"
	"io"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

// Routes adds the checkpoint calls to the API.
func (s *Service) Routes(a *route.API) {
	a.AddRaw(route.Call{
		Name: "put-checkpoint", Route: "PUT /w/{workspace}/sessions/{id}/checkpoint",
		Summary: "Store the body as the task's checkpoint, under ?commit= and ?base=",
	}, "It is stored.", upload(s.Put))
	a.AddRaw(route.Call{
		Name: "contribute-checkpoint", Route: "PUT /w/{workspace}/items/{id}/checkpoint",
		Summary: "Store the body as the checkpoint of a task that I have taken over, under ?commit= and ?base=",
	}, "It is stored.", upload(s.Contribute))
	a.AddRaw(route.Call{Name: "restore-checkpoint", Route: "GET /w/{workspace}/sessions/{id}/checkpoint", Summary: "Download the checkpoint of a session's task"},
		"Its bytes.", s.Download(s.ForWorker))
	route.Add(a, route.Call{Name: "get-checkpoint", Route: "GET /w/{workspace}/items/{id}/checkpoint", Summary: "Describe a task's checkpoint"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Checkpoint, error) {
			return s.Describe(ctx, who, in.ID)
		})
	a.AddRaw(route.Call{Name: "download-checkpoint", Route: "GET /w/{workspace}/items/{id}/checkpoint/bundle", Summary: "Download a task's checkpoint"},
		"Its bytes.", s.Download(s.ForReader))
	route.Add(a, route.Call{Name: "list-past-tasks", Route: "POST /w/{workspace}/worker/tasks", Summary: "Learn what has become of tasks that this worker ran"},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.PastQuery }) (api.PastTasks, error) {
			return s.Past(ctx, who, in.Body)
		})
}

func upload(put func(context.Context, auth.Principal, string, api.Checkpoint, io.Reader) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		route.Allow(c, route.UploadTimeout)
		in := api.Checkpoint{Base: c.QueryParam("base"), Commit: c.QueryParam("commit"), Size: r.ContentLength}
		if err := put(r.Context(), route.Caller(r.Context()), c.Param("id"), in, r.Body); err != nil {
			return err
		}
		return c.NoContent(http.StatusOK)
	}
}

// Download makes a handler that sends the checkpoint which find gives for the path's id.
func (s *Service) Download(find func(context.Context, auth.Principal, string) (Stored, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		ctx, id := c.Request().Context(), c.Param("id")
		stored, err := find(ctx, route.Caller(ctx), id)
		if err != nil {
			return err
		}
		header := c.Response().Header()
		header.Set(echo.HeaderContentType, echo.MIMEOctetStream)
		header.Set(echo.HeaderContentDisposition, `attachment; filename="`+id+`.bundle"`)
		header.Set(echo.HeaderContentLength, strconv.FormatInt(stored.Size, 10)) // so that a download which is cut short fails
		if err = s.Copy(ctx, stored, c.Response()); err != nil {
			header.Del(echo.HeaderContentLength)
		}
		return err
	}
}
