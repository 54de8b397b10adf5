package view

import (
	"cmp"
	"slices"

	"github.com/intray/intray/server/api"
)

// List is one page of a lane.
type List struct {
	Frame
	Lane    api.Lane
	Cursor  string // empty on the first page
	Page    api.Page
	Workers []api.Worker
}

// heading names the group that row i starts, if it starts one. The server's
// order already keeps each group together.
func (l List) heading(i int) string {
	group := func(row api.Row) string {
		if row.Priority == api.PriorityUrgent {
			return "Urgent"
		}
		return row.Project
	}
	name, before := group(l.Page.Items[i]), ""
	if i > 0 {
		before = group(l.Page.Items[i-1])
	}
	if l.Lane == api.LaneDone || name == before {
		return ""
	}
	return cmp.Or(name, "No project")
}

func (l List) firstRun() bool { return l.Counts == api.Counts{} }

func (l List) hasWorker() bool {
	return slices.ContainsFunc(l.Workers, func(w api.Worker) bool { return w.Online })
}

// hasAgent reports whether some worker that is online can run a model.
func (l List) hasAgent() bool {
	isAgent := func(runtime string) bool { return slices.Contains(api.AgentRuntimes(), runtime) }
	return slices.ContainsFunc(l.Workers, func(w api.Worker) bool { return w.Online && slices.ContainsFunc(w.Runtimes, isAgent) })
}

// progress says what an item is doing or waiting for, if that is more than its lane says.
func progress(row api.Row) string {
	switch {
	case row.Reason != "":
		return row.Reason
	case row.Session == api.StateRunning:
		return "Running"
	case row.Session == api.StateQueued:
		return "Queued"
	}
	return ""
}

// mark names the dot beside a row.
func mark(row api.Row) string {
	switch {
	case row.Lane == api.LaneInbox && (row.Offer != nil || row.Status != api.StatusDone):
		return "waits"
	case row.Session == api.StateRunning:
		return "runs"
	}
	return "rests"
}
