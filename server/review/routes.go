package review

import (
	"cmp"
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

// Routes adds the reading and the upload of diffs to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "get-diff", Route: "GET /w/{workspace}/items/{id}/diff", Summary: "Read what a task's work changes"}, s.diff)
	route.AddEmpty(a, route.Call{Name: "look-at-diff", Route: "POST /w/{workspace}/items/{id}/diffs/{commit}/look", Summary: "Note that I have read a diff"}, s.look)
	a.AddRaw(route.Call{
		Name: "put-diff", Route: "PUT /w/{workspace}/sessions/{id}/diff",
		Summary: "Store the body as what the checkpoint ?commit= changes in ?base=",
	}, "It is stored.", func(c echo.Context) error {
		r := c.Request()
		size := r.ContentLength
		if size < 0 || size > maxKept {
			size = maxKept
		}
		if err := route.Hold(c, route.Sender(c), size); err != nil {
			return err
		}
		route.Allow(c, route.UploadTimeout)
		in := api.DiffUpload{Base: c.QueryParam("base"), Commit: c.QueryParam("commit"), Size: r.ContentLength}
		if err := s.Put(r.Context(), route.Caller(r.Context()), c.Param("id"), in, r.Body); err != nil {
			return err
		}
		return c.NoContent(http.StatusOK)
	})
}

type diffInput struct {
	ID string `path:"id"`
	api.DiffQuery
}

type lookInput struct {
	ID     string `path:"id"`
	Commit string `path:"commit"`
}

func (s *Service) look(ctx context.Context, who auth.Principal, in *lookInput) error {
	return s.Look(ctx, who, in.ID, in.Commit)
}

// diff gives a review in the API's form.
func (s *Service) diff(ctx context.Context, who auth.Principal, in *diffInput) (api.Diff, error) {
	r, err := s.Get(ctx, who, in.ID, in.Commit)
	switch {
	case err != nil:
		return api.Diff{}, err
	case r.Expiry != nil:
		return api.Diff{}, r.Expiry
	case r.Commit == "" || r.Commit != r.Wanted:
		return api.Diff{}, api.NotFound("diff of", cmp.Or(in.Commit, in.ID))
	case !in.New:
		r.Earlier = ""
	case r.Earlier != "":
		if r.Files, err = s.Since(ctx, who, r); err != nil {
			return api.Diff{}, err
		}
	}
	diff := api.Diff{Commit: r.Commit, Base: r.Base, Partial: r.Partial, Files: []api.DiffFile{}}
	for _, f := range r.Files {
		brief := api.DiffFile{Path: f.Path, OldPath: f.OldPath, Added: f.Added, Deleted: f.Deleted}
		switch in.Path {
		case "":
			diff.Files = append(diff.Files, brief)
		case f.Path:
			brief.Patch, err = s.patch(ctx, who, r, f)
			diff.Files = append(diff.Files, brief)
		}
	}
	if in.Path != "" && len(diff.Files) == 0 {
		return diff, api.NotFound("diff of", in.Path)
	}
	return diff, err
}
