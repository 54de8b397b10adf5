package web

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

// visit is one request by a member of the workspace that its path names.
type visit struct {
	echo.Context
	ctx    context.Context
	srv    *server.Server
	who    auth.Principal
	others []string         // the person's other workspaces
	all    []auth.Principal // the person, in each of their workspaces
}

// inside admits a workspace's members. To anybody else it doesn't exist. A page
// whose path names no workspace is framed by the one in ?w=, or the person's first.
func (s site) inside(handle func(visit) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		principals, err := s.srv.Guard.Browser(c.Request())
		if err != nil {
			return err
		}
		v, slug := visit{Context: c, ctx: c.Request().Context(), srv: s.srv, all: principals}, cmp.Or(c.Param("workspace"), c.QueryParam("w"))
		if slug == "" && len(principals) > 0 {
			slug = principals[0].Workspace
		}
		for _, who := range principals {
			if who.Workspace == slug {
				v.who = who
			} else {
				v.others = append(v.others, who.Workspace)
			}
		}
		if v.who.Workspace == "" {
			return api.Refuse(http.StatusNotFound, "You have no workspace %.64q. Check the address.", slug)
		}
		return handle(v)
	}
}

func (v visit) frame() (view.Frame, error) {
	counts, err := v.srv.Inbox.Counts(v.ctx, v.who, api.CountQuery{})
	if err != nil {
		return view.Frame{}, err
	}
	projects, err := v.srv.Projects.List(v.ctx, v.who)
	return view.Frame{
		Workspace: v.who.Workspace, Person: v.who.Email, PersonID: v.who.PersonID, Role: v.who.Role, Others: v.others,
		Decides: access.Check(v.who, access.Decide) == nil, Manages: access.Check(v.who, access.Manage) == nil,
		Counts: counts, Projects: projects.Projects, Now: time.Now(),
	}, err
}
