package server

import (
	"time"

	"github.com/intray/intray/server/kit"
)

// Equipment is the skills, connectors and secrets that sessions are given.
type Equipment struct {
	Kits *kit.Service
}

func (s *Server) addEquipment() {
	s.Kits = &kit.Service{Pool: s.config.Pool, Vault: s.config.Vault, Queue: s.Queue}
	s.Queue.Equip, s.api.Screen = s.Kits.Equip, s.Kits.Screen
	s.Kits.Routes(s.api)
	s.Jobs.Every(time.Hour, "forget-lent-secrets", s.Kits.ForgetLent)
}
