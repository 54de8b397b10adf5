package server

import (
	"github.com/intray/intray/server/checkpoint"
	"github.com/intray/intray/server/errand"
	"github.com/intray/intray/server/fleet"
	"github.com/intray/intray/server/queue"
)

// Workforce is the features of sessions and workers.
type Workforce struct {
	Queue       *queue.Service
	Fleet       *fleet.Service
	Checkpoints *checkpoint.Service
	Errands     *errand.Service
}

func (s *Server) addWorkforce() {
	pool, log := s.config.Pool, s.config.Log
	s.Queue = &queue.Service{Pool: pool, Ledger: s.ledger, Hub: s.hub, Logger: log, Lease: s.config.Lease}
	s.Fleet = &fleet.Service{Pool: pool, Hub: s.hub, Queue: s.Queue, Inbox: s.Inbox, Logger: log}
	s.Queue.Announce = s.Fleet.Announce
	s.Checkpoints = &checkpoint.Service{Pool: pool, Ledger: s.ledger, Announce: s.Fleet.Announce}
	s.Errands = &errand.Service{Pool: pool, Ledger: s.ledger, Hub: s.hub, Inbox: s.Inbox, Checkpoints: s.Checkpoints, Rosters: &s.Queue.Rosters}
	s.Fleet.Errands = s.Errands
	s.Queue.Routes(s.api)
	s.Fleet.Routes(s.api)
	s.Checkpoints.Routes(s.api)
	s.Errands.Routes(s.api)
	s.loops = append(s.loops, s.Queue.Run, s.Fleet.Run)
}
