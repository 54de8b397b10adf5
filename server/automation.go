package server

// Automation is the features that start work by the clock and in steps.
type Automation struct{}

func (s *Server) addAutomation() {
	s.loops = append(s.loops, s.Jobs.Run)
}
