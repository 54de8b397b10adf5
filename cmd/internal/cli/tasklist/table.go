package tasklist

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

var (
	// trackerKey is an id such as ENG-12. A bare number would mean another task in the next file.
	trackerKey = regexp.MustCompile(`^[A-Z][A-Z0-9_]*-\d+$`)
	// formulaGuard is the quote that keeps a spreadsheet from running a tracker's text.
	formulaGuard = regexp.MustCompile(`^'([-+=@>])`)
	// jiraComment is a time, an account and the text.
	jiraComment = regexp.MustCompile(`(?s)^([^;\n]*\d:\d\d[^;\n]*);[^;\n]*;(.*)`)
)

// row holds the cells under each name. Jira repeats a column for each label and comment.
type row map[string][]string

// cells gives those that mean one thing and are not empty, best first.
func (r row) cells(m meaning) (cells []string) {
	for _, name := range columns[m] {
		for _, cell := range r[name] {
			if cell = strings.TrimSpace(cell); cell != "" {
				cells = append(cells, formulaGuard.ReplaceAllString(cell, "$1"))
			}
		}
	}
	return cells
}

func (r row) first(m meaning) string { return cmp.Or(r.cells(m)...) }

// title comes from one column alone, since a lesser one such as Name may hold something else.
func (r row) title() string {
	for _, name := range columns[title] {
		if cells, ok := r[name]; ok {
			return row{name: cells}.first(title)
		}
	}
	return ""
}

func (r row) finished() bool {
	return slices.ContainsFunc(r.cells(status), func(cell string) bool { return slices.Contains(finishedStatuses, columnName(cell)) }) ||
		slices.ContainsFunc(r.cells(finished), func(cell string) bool { return !slices.Contains(notFinished, columnName(cell)) })
}

func (r row) priority() (api.Priority, error) {
	cell := r.first(priority)
	for level, names := range priorities {
		if slices.Contains(names, columnName(cell)) {
			return level, nil
		}
	}
	return "", fmt.Errorf("%.40q is not a priority: use urgent, high, medium or low, or rename the column to leave it out", cell)
}

func (r row) body(key string) string {
	parts := r.cells(body)
	for _, comment := range r.cells(comments) {
		parts = append(parts, "Comment: "+jiraComment.ReplaceAllString(comment, "($1) $2"))
	}
	foot := []string{labelled("Imported from", key)}
	for _, name := range columns[facts] {
		foot = append(foot, labelled(strings.ToUpper(name[:1])+name[1:], join(", ", r[name]...)))
	}
	return paragraphs(append(parts, join(" · ", foot...))...)
}

// table turns rows into entries.
type table struct {
	found  *entries
	unread map[string]bool
}

func (t *table) add(line int, r row) (err error) {
	for name, cells := range r {
		if !t.unread[name] && (cells == nil || join("", cells...) != "" && !isKnown(name)) {
			t.unread[name] = true
		}
	}
	one := &entry{finished: r.finished(), names: r.cells(id), parent: r.first(parent)}
	if one.finished {
		return t.found.add(one)
	}
	var key string
	if i := slices.IndexFunc(one.names, trackerKey.MatchString); i >= 0 {
		key = one.names[i]
	}
	if r["team"] != nil && key != "" { // Linear's project is a name there, not a slug here
		r["project name"], r["project"] = r["project"], nil
	}
	one.ImportTask = api.ImportTask{
		Line: line, Title: r.title(), Body: r.body(key), Key: cmp.Or(row{"key": r["key"]}.first(id), key),
		Project: r.first(project), Agent: r.first(agent), Runtime: r.first(runtime),
	}
	if one.Title == "" {
		return fmt.Errorf("line %d has no title: write one, or remove the line", line)
	}
	if one.Priority, err = r.priority(); err != nil {
		return fmt.Errorf("line %d: %w", line, err)
	}
	return t.found.add(one)
}

func (t *table) noteUnread() {
	const most = 8
	names := slices.Sorted(maps.Keys(t.unread))
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	if len(names) > 0 {
		names[0] = cmp.Or(names[0], "one with no name")
		t.found.notes = append(t.found.notes, "These columns were not read: "+strings.Join(names, ", ")+".")
	}
}

// join joins the texts that are not blank.
func join(separator string, texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, separator)
}

func paragraphs(texts ...string) string { return join("\n\n", texts...) }

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + ": " + text
}
