package server

import "github.com/intray/intray/server/transfer"

// Transfers is the ways for a whole workspace to leave, and for a list of tasks to arrive.
type Transfers struct {
	Exports *transfer.Service
}

func (s *Server) addTransfers() {
	s.Exports = transfer.New(s.config.Pool)
	s.Exports.Routes(s.api)
	s.Inbox.ImportRoutes(s.api)
}
