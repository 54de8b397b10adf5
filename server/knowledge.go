package server

import "github.com/intray/intray/server/mcp"

// Knowledge is what the team has noted and decided.
type Knowledge struct{}

func (s *Server) addKnowledge() {}

func (s *Server) addTools() {
	tools := &mcp.Service{Agents: s.Agents, Inbox: s.Inbox, Queue: s.Queue, Settings: s.Settings}
	tools.Routes(s.api)
}
