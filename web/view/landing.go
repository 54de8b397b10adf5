package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/intray/intray/server/api"
)

// Task gives the task whose work the thread is about: the item, or an ask's parent.
func (t Thread) Task() api.Item {
	if t.Parent != nil && t.Item.Kind != api.KindTask {
		return *t.Parent
	}
	return t.Item
}

// Pinned gives the commit that the thread's merge option would land, or that is being merged.
func (t Thread) Pinned() string {
	return cmp.Or(value(t.Item.Offer).Commit, value(t.Task().Offer).Commit, t.Task().Merging)
}

// outcome gives the task's result, if the thread is an ask to judge it and doesn't repeat it.
func (t Thread) outcome() string {
	task := t.Task()
	judges := t.Item.Kind == api.KindReview || value(t.Item.Offer).Commit != ""
	if task.ID == t.Item.ID || !judges || t.Item.Lane == api.LaneDone || task.Result == t.Item.Body {
		return ""
	}
	return task.Result
}

// project is zero if the row has none.
func (f Frame) project(row api.Row) api.Project {
	if at := slices.IndexFunc(f.Projects, func(p api.Project) bool { return p.Slug == row.Project }); at >= 0 {
		return f.Projects[at]
	}
	return api.Project{}
}

// merges says what picking a row's merge option does.
func (f Frame) merges(row api.Row) string {
	project := f.project(row)
	into := "into " + cmp.Or(project.Base, "the default branch")
	switch {
	case row.Offer.Commit == "":
		return "can merge once the agent has finished"
	case project.Land == api.LandPullRequest:
		return "merges its pull request " + into
	}
	return "merges " + into
}

// handling says who has taken a task over.
func (f Frame) handling(row api.Row) string {
	if row.TakenBy == f.PersonID {
		return "You have taken it over"
	}
	return cmp.Or(f.memberName(row.TakenBy), "A teammate") + " has taken it over"
}

func pullName(pull *api.PullRequest) string {
	return fmt.Sprintf("Pull request #%d", pull.Number)
}
