package server

import (
	"github.com/riverqueue/river"

	"github.com/intray/intray/server/jobs"
	"github.com/intray/intray/server/schedule"
	"github.com/intray/intray/server/workflow"
)

// Automation is the features that start work by the clock and in steps.
type Automation struct {
	Schedules *schedule.Service
	Workflows *workflow.Service
}

func (s *Server) addAutomation() {
	s.Workflows = &workflow.Service{Pool: s.config.Pool, Ledger: s.ledger, Agents: s.Agents, Queue: s.Queue}
	s.Schedules = &schedule.Service{Pool: s.config.Pool, Ledger: s.ledger, Jobs: s.Jobs}
	s.Workflows.Routes(s.api)
	s.Schedules.Routes(s.api)
	jobs.Handle(s.Jobs, river.WorkFunc(s.Schedules.Fire))
	s.loops = append(s.loops, s.Jobs.Run)
}
