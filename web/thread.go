package web

import (
	"net/http"
	"slices"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

// How many of each a thread shows.
const (
	threadEvents   = 40
	threadSessions = 10
	threadRelated  = 20
)

func (s site) addThreadPages() {
	s.get(workspace+"/items/:id", s.inside(visit.thread))
	s.get(workspace+"/items/:id/text/:name", s.inside(visit.text))
	s.get(workspace+"/sessions/:id/log", s.inside(visit.log))
	s.get(workspace+"/files/:id/design", s.inside(visit.design))
}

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
	for _, add := range []func(*view.Thread) error{v.addRelated, v.addLog, v.addFiles, v.addPreview, v.addReview, v.addAutomation} {
		if err := add(&t); err != nil {
			return err
		}
	}
	if t.Frame, err = v.frame(); err != nil {
		return err
	}
	members, err := v.srv.Team.Members(v.ctx, v.who)
	if err != nil {
		return err
	}
	t.Members = members.Members
	if t.Offered, err = v.offered(t.Item.Runtime); err != nil {
		return err
	}
	return render(v, http.StatusOK, t.HTML())
}

// addRelated adds the item's parent, and what it waits for.
func (v visit) addRelated(t *view.Thread) error {
	if t.Item.Parent != "" {
		parent, err := v.srv.Inbox.Get(v.ctx, v.who, t.Item.Parent)
		if err != nil {
			return err
		}
		t.Parent = &parent
	}
	if t.Item.Steps != nil {
		return nil // a run's graph shows what it waits for
	}
	awaited := slices.Concat(t.Item.Asks, t.Item.After)
	for _, id := range awaited[:min(len(awaited), threadRelated)] {
		other, err := v.srv.Inbox.Get(v.ctx, v.who, id)
		if err != nil {
			return err
		}
		t.Awaited = append(t.Awaited, other.Row)
	}
	return nil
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
