package web

import (
	"strings"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/hook"
	"github.com/intray/intray/server/hook/source"
	"github.com/intray/intray/web/view"
)

func (s site) addWebhookPages() {
	const hooks = workspace + "/hooks"
	s.get(hooks, s.inside(visit.hooksPage))
	s.get(hooks+"/new", s.inside(adding(visit.hookPage)))
	s.get(hooks+"/:id", s.inside(visit.hookPage))
	s.get(hooks+"/:id/deliveries/:delivery", s.inside(visit.deliveryPage))
	s.form(hooks, visit.createHook)
	s.form(hooks+"/:id", visit.patchHook)
	s.form(hooks+"/:id/rotate", visit.rotateHook)
	s.form(hooks+"/:id/remove", func(v visit) error {
		return v.backTo("/hooks", v.srv.Hooks.Remove(v.ctx, v.who, v.Param("id")))
	})
	s.form(hooks+"/:id/deliveries/:delivery/replay", func(v visit) error {
		_, err := v.srv.Hooks.Replay(v.ctx, v.who, v.Param("id"), v.Param("delivery"))
		return v.backTo("/hooks/"+v.Param("id"), err)
	})
}

func (v visit) hooksPage() error {
	list, err := v.srv.Hooks.List(v.ctx, v.who)
	if err != nil {
		return err
	}
	page, err := v.automation()
	return show(v, err, page.Hooks(list.Hooks))
}

func (v visit) hookPage() (err error) {
	var page view.Hook
	page.Agent = v.QueryParam("agent")
	if id := v.Param("id"); id != "" {
		if page.Hook, err = v.srv.Hooks.Get(v.ctx, v.who, id); err != nil {
			return err
		}
		page.Changes, page.Inspects = hook.MayChange(v.who, page.Hook) == nil, hook.MayInspect(v.who, page.Hook) == nil
	}
	if page.Inspects {
		if page.Log, err = v.srv.Hooks.Deliveries(v.ctx, v.who, page.ID); err != nil {
			return err
		}
	}
	if page.From, err = source.Find(page.Source); err != nil {
		return err
	}
	if page.AgentNames, err = v.srv.Agents.Names(v.ctx, v.who); err != nil {
		return err
	}
	if page.Workflows, err = v.srv.Workflows.List(v.ctx, v.who); err != nil {
		return err
	}
	page.Automation, err = v.automation()
	return show(v, err, page.HTML())
}

func (v visit) deliveryPage() error {
	delivery, err := v.srv.Hooks.Delivery(v.ctx, v.who, v.Param("id"), v.Param("delivery"))
	if err != nil {
		return err
	}
	frame, err := v.frame()
	return show(v, err, frame.Delivery(v.Param("id"), delivery))
}

// createHook shows the secret, unless it is the sender's to issue.
func (v visit) createHook() error {
	made, err := v.srv.Hooks.Create(v.ctx, v.who, api.NewHook{Name: v.FormValue("name"), Source: v.FormValue("source"), HookRules: v.hookRules()})
	if from, _ := source.Find(made.Source); from.IssuesSecret {
		return v.backTo("/hooks/"+made.ID, err)
	}
	return show(v, err, view.HookSecret(v.who.Workspace, made))
}

func (v visit) patchHook() error {
	rules := v.hookRules()
	_, err := v.srv.Hooks.Patch(v.ctx, v.who, v.Param("id"), api.HookPatch{
		Name: new(v.FormValue("name")), Events: &rules.Events, Title: &rules.Title, Body: &rules.Body, Key: &rules.Key,
		Project: &rules.Project, Agent: &rules.Agent, Workflow: &rules.Workflow, Start: &rules.Start,
	})
	return v.backTo("/hooks/"+v.Param("id"), err)
}

func (v visit) rotateHook() error {
	given := strings.TrimSpace(v.FormValue("secret"))
	rotated, err := v.srv.Hooks.Rotate(v.ctx, v.who, v.Param("id"), api.HookSecret{Secret: given})
	if given != "" {
		return v.backTo("/hooks/"+v.Param("id"), err)
	}
	return show(v, err, view.HookSecret(v.who.Workspace, rotated))
}

func (v visit) hookRules() api.HookRules {
	return api.HookRules{
		Events: strings.Split(v.FormValue("events"), ","), Title: v.FormValue("title"), Body: v.FormValue("body"), Key: v.FormValue("key"),
		Project: v.FormValue("project"), Agent: v.FormValue("agent"), Workflow: v.FormValue("workflow"), Start: v.FormValue("start") == "true",
	}
}
