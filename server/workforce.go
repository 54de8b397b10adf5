package server

import "github.com/intray/intray/server/queue"

// Workforce is the features of sessions and workers.
type Workforce struct {
	Queue *queue.Service
}

func (s *Server) addWorkforce() {
	s.Queue = &queue.Service{Pool: s.config.Pool, Ledger: s.ledger, Hub: s.hub, Logger: s.config.Log, Lease: s.config.Lease}
	s.Queue.Routes(s.api)
	s.loops = append(s.loops, s.Queue.Run)
}
