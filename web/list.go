package web

import (
	"net/http"
	"strings"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

func (s site) addListPages() {
	for _, lane := range view.Lanes() {
		s.get(workspace+"/"+string(lane), s.inside(list(lane)))
	}
	s.get(workspace, s.inside(list(api.LaneInbox)))
	s.get(workspace+"/search", s.inside(visit.search))
	s.get(view.Everywhere, s.inside(visit.everywhere))
}

// list serves the pages of a lane.
func list(lane api.Lane) func(visit) error {
	return func(v visit) (err error) {
		l := view.List{Lane: lane, Cursor: v.QueryParam("cursor")}
		if l.Frame, err = v.frameOf(v.QueryParam("project")); err != nil {
			return err
		}
		if l.Page, err = v.srv.Inbox.List(v.ctx, v.who, api.ListQuery{Lane: lane, Scope: l.Scope, Project: l.Only, Cursor: l.Cursor}); err != nil {
			return err
		}
		workers, err := v.srv.Queue.Workers(v.ctx, v.who)
		if err != nil {
			return err
		}
		l.Workers = workers.Workers
		if lane == api.LaneInbox && v.srv.Observed.Any(v.who) {
			own, err := v.srv.Observed.List(v.ctx, v.who)
			if err != nil {
				return err
			}
			l.Terminals = own.Terminals
		}
		if l.Scope == api.ScopeTeam {
			team, err := v.srv.Team.Members(v.ctx, v.who)
			if err != nil {
				return err
			}
			l.Members = team.Members
		}
		return render(v, http.StatusOK, l.HTML())
	}
}

// search looks through the whole team's items, in every lane.
func (v visit) search() (err error) {
	s := view.Search{Words: strings.TrimSpace(api.Clean(v.QueryParam("q"))), Cursor: v.QueryParam("cursor")}
	if s.Frame, err = v.frame(); err != nil {
		return err
	}
	if s.Words != "" {
		if s.Page, err = v.srv.Inbox.List(v.ctx, v.who, api.ListQuery{Q: s.Words, Cursor: s.Cursor}); err != nil {
			return err
		}
	}
	return render(v, http.StatusOK, s.HTML())
}

// everywhere serves one inbox for all of the person's workspaces.
func (v visit) everywhere() (err error) {
	active := v.active()
	inboxes := make([]view.List, len(active))
	for i, who := range active {
		l := &inboxes[i]
		l.Frame = v.bareFrame(who)
		if l.Counts, err = v.srv.Inbox.Counts(v.ctx, who, api.CountQuery{Scope: l.Scope}); err != nil {
			return err
		}
		if l.Page, err = v.srv.Inbox.List(v.ctx, who, api.ListQuery{Lane: api.LaneInbox, Scope: l.Scope}); err != nil {
			return err
		}
		projects, err := v.srv.Projects.List(v.ctx, who)
		if err != nil {
			return err
		}
		l.Projects = projects.Projects
	}
	return render(v, http.StatusOK, view.Together(v.bareFrame(v.who), inboxes))
}
