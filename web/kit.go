package web

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

func (s site) addKitPages() {
	s.get(workspace+"/skills", s.inside(visit.skillsPage))
	s.get(workspace+"/skills/:id", s.inside(visit.skillPage))
	s.get(workspace+"/connectors", s.inside(visit.connectorsPage))
	s.get(workspace+"/connectors/:id", s.inside(visit.connectorPage))
	s.get(workspace+"/secrets", s.inside(visit.secretsPage))
	s.get(workspace+"/secrets/:id", s.inside(visit.secretPage))
	s.form(workspace+"/skills/:id", func(v visit) error { return v.saveGrants(api.KitSkill) })
	s.form(workspace+"/connectors/:id", visit.saveConnector)
	s.form(workspace+"/secrets/:id", visit.saveSecret)
	for _, kind := range api.KitKinds() {
		s.form(workspace+"/"+kind.Plural()+"/:id/remove", func(v visit) error {
			return v.backTo("/"+kind.Plural(), v.srv.Kits.Remove(v.ctx, v.who, kind, v.Param("id")))
		})
	}
}

func (v visit) kit(kind api.KitKind) (page view.Kit, err error) {
	page.Kind = kind
	if page.Frame, err = v.frame(); err == nil {
		page.AgentNames, err = v.srv.Agents.Names(v.ctx, v.who)
	}
	return page, err
}

// pick finds what the path names. On the page that adds something, that is nothing.
func pick[T any](v visit, kind api.KitKind, all []T, nameOf func(T) string) (found T, _ error) {
	name := v.Param("id")
	if name == view.Unnamed {
		return found, access.Check(v.who, access.Manage)
	}
	at := slices.IndexFunc(all, func(one T) bool { return nameOf(one) == name })
	if at < 0 {
		return found, api.NotFound(string(kind), name)
	}
	return all[at], nil
}

// nameFor gives the name under which a form is saved. One that adds something must not replace another.
func nameFor[T any](v visit, kind api.KitKind, all []T, nameOf func(T) string) (string, error) {
	if found, err := pick(v, kind, all, nameOf); err != nil || nameOf(found) != "" {
		return nameOf(found), err
	}
	name := strings.TrimSpace(v.FormValue("name"))
	if slices.ContainsFunc(all, func(one T) bool { return nameOf(one) == name }) {
		return name, api.Conflict("There is a %s named %s already. Choose another name, or change that one.", kind, name)
	}
	return name, nil
}

func nameOfSkill(s api.Skill) string                { return s.Name }
func nameOfConnector(c api.GrantedConnector) string { return c.Name }
func nameOfSecret(s api.Secret) string              { return s.Name }

func (v visit) skillsPage() error {
	list, listErr := v.srv.Kits.Skills(v.ctx, v.who)
	page, err := v.kit(api.KitSkill)
	return show(v, cmp.Or(listErr, err), page.Skills(list.Skills))
}

func (v visit) skillPage() error {
	list, listErr := v.srv.Kits.Skills(v.ctx, v.who)
	skill, pickErr := pick(v, api.KitSkill, list.Skills, nameOfSkill)
	page, err := v.kit(api.KitSkill)
	if err = cmp.Or(listErr, pickErr, err); err != nil || skill.Name == "" {
		return show(v, err, page.Upload())
	}
	folder, err := v.srv.Kits.SkillFiles(v.ctx, v.who, skill.Name)
	shown := slices.IndexFunc(folder.Files, func(file api.SkillFile) bool { return file.Path == v.QueryParam("file") })
	return show(v, err, page.Skill(skill, folder.Files, max(shown, 0)))
}

func (v visit) connectorsPage() error {
	list, listErr := v.srv.Kits.Connectors(v.ctx, v.who)
	page, err := v.kit(api.KitConnector)
	return show(v, cmp.Or(listErr, err), page.Connectors(list.Connectors))
}

func (v visit) connectorPage() error {
	list, listErr := v.srv.Kits.Connectors(v.ctx, v.who)
	connector, pickErr := pick(v, api.KitConnector, list.Connectors, nameOfConnector)
	page, err := v.kit(api.KitConnector)
	return show(v, cmp.Or(listErr, pickErr, err), page.Connector(connector))
}

func (v visit) secretsPage() error {
	list, listErr := v.srv.Kits.Secrets(v.ctx, v.who)
	connectors, usersErr := v.srv.Kits.Connectors(v.ctx, v.who)
	page, err := v.kit(api.KitSecret)
	return show(v, cmp.Or(listErr, usersErr, err), page.Secrets(list.Secrets, connectors.Connectors))
}

func (v visit) secretPage() error {
	list, listErr := v.srv.Kits.Secrets(v.ctx, v.who)
	secret, pickErr := pick(v, api.KitSecret, list.Secrets, nameOfSecret)
	page, err := v.kit(api.KitSecret)
	return show(v, cmp.Or(listErr, pickErr, err), page.Secret(secret))
}

// grants reads the ticked boxes. None ticked is an empty list, since a nil one would change nothing.
func (v visit) grants() api.Grants {
	form := v.Request().PostForm
	return api.Grants{Agents: append([]string{}, form["agent"]...), Projects: append([]string{}, form["project"]...)}
}

func (v visit) saveGrants(kind api.KitKind) error {
	_, err := v.srv.Kits.SetGrants(v.ctx, v.who, kind, v.Param("id"), v.grants())
	return v.backTo("/"+kind.Plural(), err)
}

func (v visit) saveSecret() error {
	in := api.NewSecret{Value: v.FormValue("value"), Grants: v.grants()}
	if in.Value == "" && v.Param("id") != view.Unnamed {
		return v.saveGrants(api.KitSecret)
	}
	list, listErr := v.srv.Kits.Secrets(v.ctx, v.who)
	name, err := nameFor(v, api.KitSecret, list.Secrets, nameOfSecret)
	if err = cmp.Or(listErr, err); err == nil {
		_, err = v.srv.Kits.PutSecret(v.ctx, v.who, name, in)
	}
	return v.backTo("/secrets", err)
}

func (v visit) saveConnector() error {
	list, listErr := v.srv.Kits.Connectors(v.ctx, v.who)
	name, nameErr := nameFor(v, api.KitConnector, list.Connectors, nameOfConnector)
	c, err := v.connector()
	if c.Name, err = name, cmp.Or(listErr, nameErr, err); err == nil {
		_, err = v.srv.Kits.PutConnector(v.ctx, v.who, api.NewConnector{Connector: c, Grants: v.grants()})
	}
	return v.backTo("/connectors", err)
}

// connector reads the half of the form that is showing.
func (v visit) connector() (c api.Connector, err error) {
	c.Tools = strings.Fields(strings.ReplaceAll(v.FormValue("tools"), ",", " "))
	lines := func(field string) []string { return strings.Split(v.FormValue(field), "\n") }
	if v.FormValue("by") != "command" {
		c.URL, c.Private = strings.TrimSpace(v.FormValue("url")), v.FormValue("private") == "true"
		c.Headers, err = api.Pairs(lines("headers"), ":")
		return c, err
	}
	const expanded = "\x00" // marks where a variable stood
	c.Command, err = shell.Fields(v.FormValue("command"), func(variable string) string {
		if variable == "IFS" {
			return ""
		}
		return expanded
	})
	if err != nil || strings.Contains(c.CommandLine(), expanded) {
		return c, api.Invalid("No shell reads the command, so it is only words and closed quotes. For $, ~ or a pipe, write sh -c '…'.")
	}
	c.Env, err = api.Pairs(lines("env"), "=")
	return c, err
}
