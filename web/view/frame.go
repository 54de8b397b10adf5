// Package view draws the pages from what the features return. It does no I/O.
package view

import (
	"fmt"
	"net/url"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
)

// Frame is what surrounds every page of a workspace.
type Frame struct {
	Workspace     string // empty on the page of all workspaces
	WorkspaceName string
	Frozen        bool    // the workspace is archived
	Workspaces    []Named // all of the person's that aren't archived
	Person        string  // how they are shown
	PersonID      string
	Role          auth.Role
	Decides       bool   // the person may file, answer and edit
	Manages       bool   // the person may do what admins do
	Oversees      bool   // the person may read the audit log
	Theme         string // light or dark; anything else follows the system
	Scope         api.Scope
	Only          string // the project that the lanes are narrowed to, if any
	Counts        api.Counts
	Projects      []api.Project
	Members       []api.Member // on the pages that name them
	Now           time.Time

	inboxes []List // on the page of all workspaces, each of them
}

// Named is a workspace.
type Named struct{ Slug, Name string }

// Everywhere is the path of the inbox of all workspaces.
const Everywhere = "/all"

// Home gives the path of a workspace's inbox.
func Home(workspace string) string { return "/w/" + url.PathEscape(workspace) }

// url gives a path in the workspace, with those of the name and value pairs that have a value.
func (f Frame) url(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i+1 < len(pairs); i += 2 {
		if query.Del(pairs[i]); pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	if len(query) > 0 {
		path += "?" + query.Encode()
	}
	return Home(f.Workspace) + path
}

func (f Frame) itemURL(id string, pairs ...string) string { return f.url("/items/"+id, pairs...) }

// laneURL keeps the frame's scope and project, unless the pairs name others.
func (f Frame) laneURL(lane api.Lane, pairs ...string) string {
	pairs = append([]string{"scope", f.scopeParam(), "project", f.Only}, pairs...)
	if lane == api.LaneInbox {
		return f.url("", pairs...)
	}
	return f.url("/"+string(lane), pairs...)
}

// scopeParam leaves the usual scope out of addresses.
func (f Frame) scopeParam() string {
	if f.Scope == api.ScopeTeam {
		return string(f.Scope)
	}
	return ""
}

// title gives the text of the browser's tab.
func (f Frame) title(page string) string {
	if f.Counts.Inbox > 0 {
		return fmt.Sprintf("(%d) %s", f.Counts.Inbox, page)
	}
	return page
}

// Lanes lists the lanes as the page orders them.
func Lanes() []api.Lane {
	return []api.Lane{api.LaneInbox, api.LaneWorking, api.LaneLater, api.LaneDone}
}

var laneNames = map[api.Lane]string{
	api.LaneInbox: "Inbox", api.LaneWorking: "Working", api.LaneLater: "Later", api.LaneDone: "Done",
}

func (f Frame) count(lane api.Lane) int64 {
	return map[api.Lane]int64{
		api.LaneInbox: f.Counts.Inbox, api.LaneWorking: f.Counts.Working,
		api.LaneLater: f.Counts.Later, api.LaneDone: f.Counts.Done,
	}[lane]
}

// age says briefly how long ago something was. It needs no time zone.
func (f Frame) age(at time.Time) string {
	const day = 24 * time.Hour
	switch age := f.Now.Sub(at); {
	case age < time.Minute:
		return "now"
	case age < time.Hour:
		return fmt.Sprintf("%dm", age/time.Minute)
	case age < day:
		return fmt.Sprintf("%dh", age/time.Hour)
	default:
		return fmt.Sprintf("%dd", age/day)
	}
}
