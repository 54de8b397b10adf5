package web

import (
	"net/http"
	"strconv"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

func (s site) addReviewPages() {
	s.get(workspace+"/items/:id/diffs/:commit", s.inside(visit.diffLines))
	s.post(workspace+"/items/:id/diffs/:commit/look", s.inside(visit.look))
}

// addReview adds the diff of the thread's task, which for an ask is its parent.
func (v visit) addReview(t *view.Thread) (err error) {
	r := &t.Review
	if r.Review, err = v.srv.Reviews.Get(v.ctx, v.who, t.Task().ID, t.Pinned()); err != nil {
		return err
	}
	r.Open = r.Wanted != "" && v.QueryParam("diff") != "" && t.Preview == nil
	r.OnlyNew = r.Earlier != "" && v.QueryParam("diff") == view.DiffSince
	if r.Shown = r.Files; r.OnlyNew {
		r.Shown, err = v.srv.Reviews.Since(v.ctx, v.who, r.Review)
	}
	return err
}

// diffLines serves a run of one file's lines, which the page asks for as they near the screen.
func (v visit) diffLines() error {
	run := view.Run{Task: v.Param("id"), Commit: v.Param("commit"), Earlier: v.QueryParam("since"), Path: v.QueryParam("path")}
	file, err := v.srv.Reviews.File(v.ctx, v.who, run.Task, run.Commit, run.Earlier, run.Path)
	if err != nil {
		return err
	}
	if run.From, err = strconv.Atoi(v.QueryParam("from")); err != nil || run.From < 0 || run.From > len(file.Lines) {
		return api.Invalid("Give ?from= as a number from 0 to %d.", len(file.Lines))
	}
	return render(v, http.StatusOK, v.bareFrame(v.who).Lines(run, file.Lines))
}

func (v visit) look() error {
	if err := v.srv.Reviews.Look(v.ctx, v.who, v.Param("id"), v.Param("commit")); err != nil {
		return err
	}
	return v.NoContent(http.StatusNoContent)
}
