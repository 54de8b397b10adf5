package server

import (
	"time"

	"github.com/intray/intray/server/digest"
	"github.com/intray/intray/server/notify"
)

// NotificationsConfig is what notifications need.
type NotificationsConfig struct {
	Notify notify.Config
}

// Notifications is the features that tell people of news.
type Notifications struct {
	Notify  *notify.Service
	Digests *digest.Service
}

func (s *Server) addNotifications() {
	c := s.config
	s.Notify = &notify.Service{Config: c.Notify, Pool: c.Pool, Ledger: s.ledger, Jobs: s.Jobs, Inbox: s.Inbox, Vault: c.Vault, PublicURL: c.PublicURL, KeepDays: c.Keep.Deliveries}
	s.Notify.Register()
	s.Notify.Routes(s.api)
	s.Echo.POST(notify.SlackPath+":id", s.Notify.ServeSlack)

	s.Digests = &digest.Service{Pool: c.Pool, Ledger: s.ledger, PublicURL: c.PublicURL}
	s.Digests.Routes(s.api)
	s.Jobs.Every(time.Minute, "digest.sweep", s.Digests.Sweep)
}
