package server

// NotificationsConfig is what notifications need.
type NotificationsConfig struct{}

// Notifications is the features that tell people of news.
type Notifications struct{}

func (s *Server) addNotifications() {}
