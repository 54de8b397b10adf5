package tasklist

import (
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

// meaning is what a column holds.
type meaning int

const (
	title meaning = iota
	body
	priority
	project
	agent
	runtime
	id
	parent
	status
	finished // anything in it, such as a date, means that the work is over
	comments
	facts // they go at the foot of the body
)

// columns gives the names of each, best first, in spreadsheets, Jira and Linear.
var columns = map[meaning][]string{
	title:    {"title", "summary", "task", "task name", "subject", "name"},
	body:     {"body", "description", "details", "notes"},
	priority: {"priority"},
	project:  {"project"},
	agent:    {"agent"},
	runtime:  {"runtime"},
	id:       {"key", "issue key", "work item key", "id", "issue id", "work item id"},
	parent:   {"parent key", "parent issue", "parent id", "parent"},
	status:   {"status category", "status", "state"},
	finished: {"resolution", "resolved", "completed", "completed at", "canceled", "archived", "done"},
	comments: {"comment", "comments"},
	facts:    {"issue type", "work type", "team", "project name", "assignee", "labels", "components", "component/s", "due date"},
}

var priorities = map[api.Priority][]string{
	"":                 {"", "none", "no priority"},
	api.PriorityUrgent: {"urgent", "highest", "blocker", "critical", "p0"},
	api.PriorityHigh:   {"high", "major", "p1"},
	api.PriorityMedium: {"medium", "normal", "p2"},
	api.PriorityLow:    {"low", "lowest", "minor", "trivial", "p3", "p4"},
}

var (
	finishedStatuses = []string{"done", "closed", "resolved", "complete", "completed", "finished", "canceled", "cancelled", "duplicate", "won't do", "won't fix"}
	notFinished      = []string{"", "unresolved", "no", "n", "false", "0", "0%", "-", "n/a", "na", "null", "none", "☐"}
)

var nameSpacing = strings.NewReplacer("_", " ", "’", "'")

// columnName gives a name, or a word in a cell, in the form that the lists above have it.
func columnName(text string) string {
	return strings.ToLower(api.OneLine(nameSpacing.Replace(text)))
}

func columnNames(cells []string) []string {
	names := make([]string, len(cells))
	for i, cell := range cells {
		names[i] = columnName(cell)
	}
	return names
}

func isKnown(name string) bool {
	for _, names := range columns {
		if slices.Contains(names, name) {
			return true
		}
	}
	return false
}

// isDetail reports whether a task is whole without the column.
func isDetail(name string) bool {
	return slices.Contains(columns[facts], name) || slices.Contains(columns[comments], name)
}
