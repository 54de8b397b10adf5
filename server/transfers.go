package server

import "github.com/intray/intray/server/transfer"

// Transfers is the way for a whole workspace to leave.
type Transfers struct {
	Exports *transfer.Service
}

func (s *Server) addTransfers() {
	s.Exports = transfer.New(s.config.Pool)
	s.Exports.Routes(s.api)
}
