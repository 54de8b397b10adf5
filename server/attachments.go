package server

// Attachments is the feature of files beside threads.
type Attachments struct{}

func (s *Server) addAttachments() {}
