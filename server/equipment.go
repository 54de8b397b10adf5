package server

// Equipment is the skills, connectors and secrets that sessions are given.
type Equipment struct{}

func (s *Server) addEquipment() {}
