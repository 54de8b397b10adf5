package web

func (s site) addNotificationPages() {}
