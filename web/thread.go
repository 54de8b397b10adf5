package web

import (
	"net/http"
	"slices"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

const (
	threadEvents   = 40
	threadSessions = 10
)

func (v visit) thread() (err error) {
	t := view.Thread{Cursor: v.QueryParam("cursor")}
	// Events come first, so that the item's texts and options are never older than they are.
	page := api.EventQuery{Newest: true, Limit: threadEvents, Cursor: t.Cursor}
	if t.Events, err = v.srv.Inbox.Events(v.ctx, v.who, v.Param("id"), page); err != nil {
		return err
	}
	if t.Item, err = v.srv.Inbox.Get(v.ctx, v.who, v.Param("id")); err != nil {
		return err
	}
	if t.Item.Parent != "" {
		parent, err := v.srv.Inbox.Get(v.ctx, v.who, t.Item.Parent)
		if err != nil {
			return err
		}
		t.Parent = &parent.Row
	}
	if err := v.addLog(&t); err != nil {
		return err
	}
	if t.Frame, err = v.frame(); err != nil {
		return err
	}
	return render(v, http.StatusOK, t.HTML())
}

// addLog adds the latest sessions that have started, newest first, and the log
// of the one asked for or else of the first.
func (v visit) addLog(t *view.Thread) error {
	all, err := v.srv.Queue.Sessions(v.ctx, v.who, t.Item.ID)
	if err != nil {
		return err
	}
	started := slices.DeleteFunc(all.Sessions, func(s api.Session) bool { return s.StartedAt.IsZero() })
	if len(started) == 0 {
		return nil
	}
	slices.Reverse(started)
	t.Sessions = started[:min(len(started), threadSessions)]
	asked := slices.IndexFunc(t.Sessions, func(s api.Session) bool { return s.ID == v.QueryParam("session") })
	t.Session = t.Sessions[max(asked, 0)]
	t.Log, err = v.srv.Queue.Log(v.ctx, v.who, t.Session.ID, api.LogQuery{Tail: true})
	return err
}

func (s site) addThreadPages() {
	s.get(workspace+"/items/:id", s.inside(visit.thread))
	s.get(workspace+"/items/:id/text/:name", s.inside(visit.text))
	s.get(workspace+"/sessions/:id/log", s.inside(visit.log))
	s.get(workspace+"/projects", s.inside(visit.projects))
}
