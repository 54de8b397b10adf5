package server

// Terminals is the agent sessions that people started by themselves.
type Terminals struct{}

func (s *Server) addTerminals() {}
