package server

import "github.com/intray/intray/server/memory"

// Knowledge is what the team has noted and decided.
type Knowledge struct {
	Memory *memory.Service
}

func (s *Server) addKnowledge() {
	s.Memory = &memory.Service{Pool: s.config.Pool, Ledger: s.ledger}
	s.Memory.Routes(s.api)
}
