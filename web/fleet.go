package web

func (s site) addFleetPages() {}
