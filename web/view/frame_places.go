package view

import (
	"net/url"
	"slices"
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
	{name: "Usage", path: "/usage"},
	{name: "Tokens", path: "/tokens"},
	{name: "Audit log", path: "/audit", forAdmins: true},
	{name: "Workspace", path: "/workspace"},
	{name: "Account", path: accountPath},
}

func isSetting(path string) bool {
	return slices.ContainsFunc(settingsPlaces, func(p place) bool { return p.path == path })
}

// settings lists the pages under Settings that the person may open.
func (f Frame) settings() []place {
	return slices.DeleteFunc(slices.Clone(settingsPlaces), func(p place) bool { return p.forAdmins && !f.Manages })
}

func (f Frame) placeURL(p place) string {
	if p.path == accountPath {
		return accountPath + "?w=" + url.QueryEscape(f.Workspace)
	}
	return f.url(p.path)
}
