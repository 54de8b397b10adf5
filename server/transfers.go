package server

// Transfers is the ways for a whole workspace to leave and to arrive.
type Transfers struct{}

func (s *Server) addTransfers() {}
