package server

import "github.com/intray/intray/server/terminal"

// Terminals is the agent sessions that people started by themselves.
type Terminals struct {
	Observed *terminal.Service
}

func (s *Server) addTerminals() {
	s.Observed = &terminal.Service{Pool: s.config.Pool, Hub: s.hub, Log: s.config.Log}
	s.Observed.Routes(s.api)
	s.loops = append(s.loops, s.Observed.Run)
}
