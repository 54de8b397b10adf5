package server

func (s *Server) addReference() {}
