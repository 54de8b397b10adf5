package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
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
	ctx context.Context
	srv *server.Server
	who auth.Principal
	all []auth.Principal // the person, in each of their workspaces
}

// inside admits a workspace's members. To anybody else it doesn't exist. A page
// whose path names no workspace is framed by the one in ?w=, or the person's first.
func (s site) inside(handle func(visit) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		all, err := s.srv.Guard.Browser(c.Request())
		if err != nil {
			return err
		}
		slug := cmp.Or(c.Param("workspace"), c.QueryParam("w"))
		at := slices.IndexFunc(all, func(who auth.Principal) bool { return slug == "" || who.Workspace == slug })
		if at < 0 {
			return api.Refuse(http.StatusNotFound, "You have no workspace %.64q. Check the address.", slug)
		}
		return handle(visit{Context: c, ctx: c.Request().Context(), srv: s.srv, who: all[at], all: all})
	}
}

func (v visit) frame() (view.Frame, error) { return v.frameOf("") }

// frameOf gives a frame whose lanes hold one project, or all if it names none.
func (v visit) frameOf(project string) (f view.Frame, err error) {
	f = v.bareFrame(v.who)
	if f.Only = project; v.QueryParam("scope") == string(api.ScopeTeam) {
		f.Scope = api.ScopeTeam
	}
	if f.Counts, err = v.srv.Inbox.Counts(v.ctx, v.who, api.CountQuery{Scope: f.Scope, Project: project}); err != nil {
		return f, err
	}
	projects, err := v.srv.Projects.List(v.ctx, v.who)
	f.Projects = projects.Projects
	return f, err
}

// bareFrame gives as much of a frame as needs no query.
func (v visit) bareFrame(who auth.Principal) view.Frame {
	f := view.Frame{
		Workspace: who.Workspace, WorkspaceName: who.WorkspaceName, Frozen: who.Archived,
		Person: who.Label, PersonID: who.PersonID, Role: who.Role,
		Decides: access.May(who, access.Decide), Manages: access.May(who, access.Manage), Oversees: access.May(who, access.Oversee),
		Scope: api.ScopeMine, Now: time.Now(),
	}
	for _, member := range v.active() {
		f.Workspaces = append(f.Workspaces, view.Named{Slug: member.Workspace, Name: member.WorkspaceName})
	}
	if theme, err := v.Cookie("theme"); err == nil {
		f.Theme = theme.Value
	}
	return f
}

// active gives the person in each workspace that isn't archived.
func (v visit) active() []auth.Principal {
	return slices.DeleteFunc(slices.Clone(v.all), func(who auth.Principal) bool { return who.Archived })
}
