package server

import "github.com/intray/intray/server/file"

// Attachments is the feature of files beside threads.
type Attachments struct {
	Files *file.Service
}

func (s *Server) addAttachments() {
	s.Files = &file.Service{Pool: s.config.Pool, Ledger: s.ledger, Hub: s.hub, Logger: s.config.Log}
	s.Files.Routes(s.api)
	s.loops = append(s.loops, s.Files.Run)
}
