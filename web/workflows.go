package web

import (
	"slices"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

func (s site) addWorkflowPages() {
	s.get(workspace+"/workflows", s.inside(visit.workflowsPage))
	s.get(workspace+"/workflows/new", s.inside(adding(visit.workflowEditor)))
	s.get(workspace+"/workflows/:name/source", s.inside(visit.workflowEditor))
	s.get(workspace+"/workflows/:name/runs", s.inside(visit.workflowPage))
	s.form(workspace+"/workflows", func(v visit) error {
		made, err := v.srv.Workflows.Create(v.ctx, v.who, api.NewWorkflow{Name: v.word("name"), WorkflowPatch: api.WorkflowPatch{Source: v.FormValue("source")}})
		return v.backTo("/workflows/"+made.Name+"/runs", err)
	})
	s.form(workspace+"/workflows/:name/source", func(v visit) error {
		changed, err := v.srv.Workflows.Patch(v.ctx, v.who, v.Param("name"), api.WorkflowPatch{Source: v.FormValue("source")})
		return v.backTo("/workflows/"+changed.Name+"/runs", err)
	})
	s.form(workspace+"/workflows/:name/runs", func(v visit) error {
		run, err := v.srv.Workflows.Start(v.ctx, v.who, v.Param("name"), api.NewRun{Input: v.FormValue("input"), Project: v.word("project")})
		return v.backTo("/items/"+run.ID, err)
	})
	s.form(workspace+"/workflows/:name/remove", func(v visit) error {
		return v.backTo("/workflows", v.srv.Workflows.Remove(v.ctx, v.who, v.Param("name")))
	})
}

func (v visit) workflowsPage() error {
	page, err := v.automation()
	if err != nil {
		return err
	}
	workflows, err := v.srv.Workflows.List(v.ctx, v.who)
	return show(v, err, page.Workflows(workflows.Workflows))
}

func (v visit) workflow() (page view.Workflow, err error) {
	if page.Automation, err = v.automation(); err == nil && v.Param("name") != "" {
		page.Workflow, err = v.srv.Workflows.Get(v.ctx, v.who, v.Param("name"))
	}
	return page, err
}

func (v visit) workflowEditor() error {
	page, err := v.workflow()
	return show(v, err, page.Editor())
}

// workflowPage draws the run that ?run= names, or else the latest.
func (v visit) workflowPage() error {
	page, err := v.workflow()
	if err != nil {
		return err
	}
	runs, err := v.srv.Workflows.Runs(v.ctx, v.who, page.Name)
	if page.Runs = runs.Items; len(page.Runs) > 0 {
		page.Run = page.Runs[max(slices.IndexFunc(page.Runs, func(run api.Row) bool { return run.ID == v.QueryParam("run") }), 0)]
		var steps api.Rows
		steps, err = v.srv.Workflows.Steps(v.ctx, v.who, page.Run.ID)
		page.RunSteps = steps.Items
	}
	return show(v, err, page.HTML())
}
