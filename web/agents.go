package web

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

func (s site) addAgentPages() {
	s.get(workspace+"/agents", s.inside(visit.agentsPage))
	s.get(workspace+"/agents/new", s.inside(adding(visit.agentPage)))
	s.get(workspace+"/agents/:name/settings", s.inside(visit.agentPage))
	s.form(workspace+"/agents", func(v visit) error {
		a, err := v.agentForm()
		if err == nil {
			_, err = v.srv.Agents.Create(v.ctx, v.who, a)
		}
		return v.backTo("/agents", err)
	})
	s.form(workspace+"/agents/:name/settings", func(v visit) error {
		a, err := v.agentForm()
		if err == nil {
			_, err = v.srv.Agents.Patch(v.ctx, v.who, v.Param("name"), api.AgentPatch{
				Instructions: &a.Instructions, Runtime: &a.Runtime, Model: &a.Model, Effort: &a.Effort, Labels: &a.Labels, Timeout: &a.Timeout,
			})
		}
		return v.backTo("/agents", err)
	})
	s.form(workspace+"/agents/:name/remove", func(v visit) error {
		return v.backTo("/agents", v.srv.Agents.Remove(v.ctx, v.who, v.Param("name")))
	})
}

func (v visit) agentsPage() error {
	page, err := v.automation()
	if err != nil {
		return err
	}
	agents, err := v.srv.Agents.List(v.ctx, v.who)
	return show(v, err, page.Agents(agents.Agents))
}

func (v visit) agentPage() (err error) {
	var page view.Agent
	if page.Automation, err = v.automation(); err != nil {
		return err
	}
	if name := v.Param("name"); name != "" {
		if page.Agent, err = v.srv.Agents.Get(v.ctx, v.who, name); err != nil {
			return err
		}
	}
	schedules, schedulesErr := v.srv.Schedules.List(v.ctx, v.who)
	hooks, hooksErr := v.srv.Hooks.List(v.ctx, v.who)
	page.Schedules, page.Hooks = schedules.Schedules, hooks.Hooks
	page.Offered, err = v.offered(page.Runtime)
	return show(v, cmp.Or(schedulesErr, hooksErr, err), page.HTML())
}

func (v visit) agentForm() (api.Agent, error) {
	minutes, err := strconv.ParseFloat(cmp.Or(v.word("minutes"), "0"), 64)
	if valid := err == nil && minutes >= 0 && minutes <= 1e6; !valid {
		return api.Agent{}, api.Invalid("The time-out is not a number of minutes. Leave it empty for none.")
	}
	return api.Agent{
		Name: v.word("name"), Instructions: v.FormValue("instructions"), Timeout: int(math.Round(minutes * 60)),
		Runtime: v.word("runtime"), Model: v.word("model"), Effort: v.word("effort"),
		Labels: strings.Fields(strings.ReplaceAll(v.FormValue("labels"), ",", " ")),
	}, nil
}
