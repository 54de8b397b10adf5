package view

import (
	"cmp"
	"slices"

	"github.com/a-h/templ"

	"github.com/intray/intray/server/api"
)

// List is one page of a lane.
type List struct {
	Frame
	Lane    api.Lane
	Cursor  string // empty on the first page
	Page    api.Page
	Workers []api.Worker

	Terminals []api.Terminal // the person's own observed sessions
}

// Search is one page of the rows that hold some words.
type Search struct {
	Frame
	Words  string
	Cursor string
	Page   api.Page
}

// Together draws several workspaces' inboxes as one, for the person in the frame.
func Together(f Frame, inboxes []List) templ.Component {
	f.Workspace, f.WorkspaceName, f.Decides, f.Frozen, f.inboxes = "", "All workspaces", false, false, inboxes
	for _, inbox := range inboxes {
		f.Counts.Inbox += inbox.Counts.Inbox
	}
	return f.together()
}

func isUrgent(row api.Row) bool { return row.Priority == api.PriorityUrgent }

// group is rows under a heading, which may be empty.
type group struct {
	heading string
	rows    []api.Row
}

// groups splits a page. The server's order already keeps each group together.
func (l List) groups() (groups []group) {
	for _, row := range l.Page.Items {
		heading := cmp.Or(row.Project, "No project")
		switch {
		case l.Lane == api.LaneDone:
			heading = ""
		case isUrgent(row):
			heading = "Urgent"
		case len(groups) == 0 && row.Project == "":
			heading = ""
		}
		if len(groups) == 0 || groups[len(groups)-1].heading != heading {
			groups = append(groups, group{heading: heading})
		}
		last := &groups[len(groups)-1]
		last.rows = append(last.rows, row)
	}
	return groups
}

// owner names the teammate whose row it is, if it is somebody else's.
func (l List) owner(row api.Row) string {
	if row.Owner == l.PersonID {
		return ""
	}
	return l.memberName(row.Owner)
}

func (l List) firstRun() bool { return l.Counts == api.Counts{} && l.Only == "" && l.Decides }

func (l List) hasWorker() bool {
	return slices.ContainsFunc(l.Workers, func(w api.Worker) bool { return w.Online })
}

// hasAgent reports whether some worker that is online can run a model.
func (l List) hasAgent() bool {
	isAgent := func(runtime string) bool { return slices.Contains(api.AgentRuntimes(), runtime) }
	return slices.ContainsFunc(l.Workers, func(w api.Worker) bool { return w.Online && slices.ContainsFunc(w.Runtimes, isAgent) })
}
