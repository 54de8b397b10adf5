package web

import (
	"cmp"
	"strings"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

func (s site) addSchedulePages() {
	s.get(workspace+"/schedules", s.inside(visit.schedulesPage))
	s.get(workspace+"/schedules/new", s.inside(adding(visit.schedulePage)))
	s.get(workspace+"/schedules/:name/settings", s.inside(visit.schedulePage))
	s.form(workspace+"/schedules", func(v visit) error {
		_, err := v.srv.Schedules.Create(v.ctx, v.who, v.scheduleForm())
		return v.backTo("/schedules", err)
	})
	s.form(workspace+"/schedules/:name/settings", func(v visit) error {
		in := v.scheduleForm()
		return v.patchSchedule(api.SchedulePatch{When: &in.When, Zone: &in.Zone, Agent: &in.Agent, Workflow: &in.Workflow, Project: &in.Project, Input: &in.Input})
	})
	s.form(workspace+"/schedules/:name/pause", func(v visit) error { return v.patchSchedule(api.SchedulePatch{Paused: new(true)}) })
	s.form(workspace+"/schedules/:name/resume", func(v visit) error { return v.patchSchedule(api.SchedulePatch{Paused: new(false)}) })
	s.form(workspace+"/schedules/:name/run", func(v visit) error {
		filed, err := v.srv.Schedules.RunNow(v.ctx, v.who, v.Param("name"))
		return v.backTo("/items/"+filed.ID, err)
	})
	s.form(workspace+"/schedules/:name/remove", func(v visit) error {
		return v.backTo("/schedules", v.srv.Schedules.Remove(v.ctx, v.who, v.Param("name")))
	})
}

func (v visit) schedulesPage() error {
	page, err := v.automation()
	if err != nil {
		return err
	}
	schedules, err := v.srv.Schedules.List(v.ctx, v.who)
	return show(v, err, page.Schedules(schedules.Schedules))
}

func (v visit) schedulePage() (err error) {
	var page view.Schedule
	if page.Automation, err = v.automation(); err != nil {
		return err
	}
	if name := v.Param("name"); name == "" {
		page.Agent, page.Workflow = v.QueryParam("agent"), v.QueryParam("workflow")
	} else if page.Schedule, err = v.srv.Schedules.Get(v.ctx, v.who, name); err != nil {
		return err
	}
	workflows, workflowsErr := v.srv.Workflows.List(v.ctx, v.who)
	page.Workflows = workflows.Workflows
	page.AgentNames, err = v.srv.Agents.Names(v.ctx, v.who)
	return show(v, cmp.Or(workflowsErr, err), page.HTML())
}

func (v visit) patchSchedule(patch api.SchedulePatch) error {
	_, err := v.srv.Schedules.Patch(v.ctx, v.who, v.Param("name"), patch)
	return v.backTo("/schedules", err)
}

func (v visit) scheduleForm() api.NewSchedule {
	in := api.NewSchedule{
		Name: v.word("name"), Timing: api.Timing{When: v.word("when"), Zone: v.word("zone")},
		Project: v.word("project"), Input: v.FormValue("input"),
	}
	if kind, name, _ := strings.Cut(v.FormValue("starts"), ":"); kind == "workflow" {
		in.Workflow = name
	} else {
		in.Agent = name
	}
	return in
}
