package web

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
	"github.com/intray/intray/web/view"
)

func (s site) addMemoryPages() {
	const notes = workspace + "/memory"
	s.get(workspace+"/decisions", s.inside(visit.decisionsPage))
	s.get(notes, s.inside(visit.notesPage))
	s.get(notes+"/:id", s.inside(visit.notePage))
	s.get(notes+"/new", s.inside(adding(visit.noteEditorPage)))
	s.get(notes+"/:id/edit", s.inside(adding(visit.noteEditorPage)))
	s.form(notes+"/new", adding(visit.saveNote))
	s.form(notes+"/:id/edit", adding(visit.saveNote))
	s.form(notes+"/:id/confirm", func(v visit) error {
		seen := api.NoteConfirmation{Version: v.versionIn("version"), Replaces: v.versionIn("replaces")}
		note, err := v.srv.Memory.Confirm(v.ctx, v.who, v.Param("id"), seen)
		return v.backTo("/memory/"+note.ID, err)
	})
	s.form(notes+"/:id/restore", func(v visit) error {
		note, err := v.srv.Memory.Restore(v.ctx, v.who, v.Param("id"), api.NoteRestoration{Version: v.versionIn("version"), To: v.versionIn("to")})
		return v.backTo("/memory/"+note.ID, err)
	})
	s.form(notes+"/:id/remove", func(v visit) error {
		return v.backTo("/memory", v.srv.Memory.Remove(v.ctx, v.who, v.Param("id")))
	})
}

// versionIn reads a field of a form. What is no number gives 0, which names no version.
func (v visit) versionIn(field string) int {
	version, _ := strconv.Atoi(v.FormValue(field))
	return version
}

func (v visit) memoryQuery() api.MemoryQuery {
	return api.MemoryQuery{Q: v.QueryParam("q"), Project: v.QueryParam("project"), Cursor: v.QueryParam("cursor")}
}

func (v visit) decisionsPage() error {
	frame, frameErr := v.frame()
	page, err := v.srv.Memory.Decisions(v.ctx, v.who, v.memoryQuery())
	return show(v, cmp.Or(frameErr, err), frame.Decisions(v.memoryQuery(), page))
}

func (v visit) notesPage() error {
	frame, frameErr := v.frame()
	query := api.NoteQuery{MemoryQuery: v.memoryQuery(), State: v.QueryParam("state")}
	page, err := v.srv.Memory.Notes(v.ctx, v.who, query)
	return show(v, cmp.Or(frameErr, err), frame.Notes(query, page))
}

func (v visit) notePage() (err error) {
	var page view.Note
	if page.Note, err = v.srv.Memory.Note(v.ctx, v.who, v.Param("id")); err != nil {
		return err
	}
	if page.Changes != "" {
		if page.Original, err = v.srv.Memory.Note(v.ctx, v.who, page.Changes); err != nil {
			return err
		}
	}
	changes, changesErr := v.srv.Memory.Notes(v.ctx, v.who, api.NoteQuery{Changes: page.ID, MemoryQuery: api.MemoryQuery{Limit: api.MaxPage}})
	history, historyErr := v.srv.Memory.History(v.ctx, v.who, page.ID, v.QueryParam("cursor"))
	page.Proposals, page.History = changes.Notes, history
	page.Frame, err = v.frame()
	return show(v, cmp.Or(changesErr, historyErr, err), page.HTML())
}

func (v visit) noteEditorPage() (err error) {
	page := view.NoteEditor{Note: api.Note{Project: v.QueryParam("project")}}
	if id := v.Param("id"); id != "" {
		if page.Note, err = v.srv.Memory.Note(v.ctx, v.who, id); err != nil {
			return err
		}
	}
	page.Frame, err = v.frame()
	return show(v, err, page.HTML())
}

// saveNote answers a refusal with the editor again, so that nothing typed is lost.
func (v visit) saveNote() (err error) {
	draft := api.Note{ID: v.Param("id"), Version: v.versionIn("version"), Title: v.FormValue("title"), Text: v.FormValue("text"), Project: v.word("project")}
	var saved api.Note
	if draft.ID == "" {
		saved, err = v.srv.Memory.Add(v.ctx, v.who, api.NewNote{Title: draft.Title, Text: draft.Text, Project: draft.Project})
	} else {
		saved, err = v.srv.Memory.Patch(v.ctx, v.who, draft.ID, api.NotePatch{Version: draft.Version, Title: &draft.Title, Text: &draft.Text, Project: &draft.Project})
	}
	if err == nil {
		return v.backTo("/memory/"+saved.ID, nil)
	}
	problem := route.Explain(v.ctx, err)
	page := view.NoteEditor{Note: draft, Refusal: problem.Detail}
	if problem.Status == http.StatusConflict {
		if page.Latest, err = v.srv.Memory.Note(v.ctx, v.who, draft.ID); err != nil {
			return err
		}
		page.Version = page.Latest.Version // the page shows it, so saving again is a choice
	}
	if page.Frame, err = v.frame(); err != nil {
		return err
	}
	return render(v, problem.Status, page.HTML())
}
