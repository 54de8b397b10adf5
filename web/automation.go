package web

import (
	"cmp"

	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

func (s site) addAutomationPages() {
	s.addAgentPages()
	s.addSchedulePages()
	s.addWorkflowPages()
}

// automation gives what the pages of agents, schedules and workflows share.
func (v visit) automation() (view.Automation, error) {
	frame, err := v.frame()
	if err != nil {
		return view.Automation{}, err
	}
	members, err := v.srv.Team.Members(v.ctx, v.who)
	frame.Members = members.Members
	return view.Automation{Frame: frame, Who: v.who}, err
}

// adding guards the page that adds something, which is the page that changes one, with no name in its path.
func adding(page func(visit) error) func(visit) error {
	return func(v visit) error {
		if err := access.Check(v.who, access.Decide); err != nil {
			return err
		}
		return page(v)
	}
}

// addAutomation adds the agents that a task could be given to, and the steps of the run that it is or is part of.
func (v visit) addAutomation(t *view.Thread) (err error) {
	if t.Item.Kind == api.KindTask {
		t.Agents, err = v.srv.Agents.Names(v.ctx, v.who)
	}
	if err != nil || t.Item.Steps == nil && t.Item.Step == nil {
		return err
	}
	run := t.Item.ID
	if t.Item.Step != nil {
		run = cmp.Or(t.Item.Parent, run)
	}
	steps, err := v.srv.Workflows.Steps(v.ctx, v.who, run)
	t.Steps = steps.Items
	return err
}
