package view

import (
	"net/url"
	"slices"

	"github.com/intray/intray/server/api"
)

// place is a page that the navigation leads to.
type place struct {
	name, path string
	forAdmins  bool
}

const accountPath = "/account"

var settingsPlaces = []place{
	{name: "Members", path: "/members"},
	{name: "Agents", path: "/settings"},
	{name: "Notifications", path: "/notifications"},
	{name: "Usage", path: "/usage"},
	{name: "Tokens", path: "/tokens"},
	{name: "Audit log", path: "/audit", forAdmins: true},
	{name: "Workspace", path: "/workspace"},
	{name: "Account", path: accountPath},
}

var automationPlaces = []place{
	{name: "Named agents", path: "/agents"},
	{name: "Schedules", path: "/schedules"},
	{name: "Webhooks", path: "/hooks"},
	{name: "Workflows", path: "/workflows"},
}

var knowledgePlaces = []place{
	{name: "Memory", path: "/memory"},
	{name: "Decisions", path: "/decisions"},
	{name: "Skills", path: "/skills"},
	{name: "Connectors", path: "/connectors"},
	{name: "Secrets", path: "/secrets"},
}

func isSetting(path string) bool { return among(settingsPlaces, path) }

func isAutomation(path string) bool { return among(automationPlaces, path) }

func isKnowledge(path string) bool { return among(knowledgePlaces, path) }

func among(places []place, path string) bool {
	return slices.ContainsFunc(places, func(p place) bool { return p.path == path })
}

// settings lists the pages under Settings that the person may open.
func (f Frame) settings() []place {
	return slices.DeleteFunc(slices.Clone(settingsPlaces), func(p place) bool { return p.forAdmins && !f.Oversees })
}

func (f Frame) placeURL(p place) string {
	if p.path == accountPath {
		return accountPath + "?w=" + url.QueryEscape(f.Workspace)
	}
	return f.url(p.path)
}

// destination is a place that the palette goes to.
type destination struct{ name, kind, url string }

func (f Frame) destinations() (all []destination) {
	if f.Workspace != "" {
		for _, lane := range Lanes() {
			all = append(all, destination{laneNames[lane], "Go to", f.laneURL(lane)})
		}
		all = append(all,
			destination{"My inbox", "Go to", f.url("")},
			destination{"The team's inbox", "Go to", f.url("", "scope", string(api.ScopeTeam))},
			destination{"Projects", "Go to", f.url("/projects")},
			destination{"Workers", "Go to", f.url("/workers")})
		for _, p := range automationPlaces {
			all = append(all, destination{p.name, "Automation", f.placeURL(p)})
		}
		for _, p := range knowledgePlaces {
			all = append(all, destination{p.name, "Knowledge", f.placeURL(p)})
		}
		for _, p := range f.settings() {
			all = append(all, destination{p.name, "Settings", f.placeURL(p)})
		}
	}
	for _, project := range f.activeProjects() {
		all = append(all, destination{project.Slug, "Project", f.laneURL(api.LaneInbox, "project", project.Slug)})
	}
	if len(f.Workspaces) > 1 {
		all = append(all, destination{"All workspaces", "Go to", Everywhere})
		for _, w := range f.Workspaces {
			all = append(all, destination{w.Name, "Workspace", Home(w.Slug)})
		}
	}
	return all
}

func (f Frame) activeProjects() []api.Project {
	return slices.DeleteFunc(slices.Clone(f.Projects), func(p api.Project) bool { return p.Archived })
}
