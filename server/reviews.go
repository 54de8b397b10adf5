package server

import "github.com/intray/intray/server/review"

func (s *Server) addReviews() {
	s.Reviews = &review.Service{Pool: s.config.Pool, Announce: s.Fleet.Announce}
	s.Reviews.Routes(s.api)
}
