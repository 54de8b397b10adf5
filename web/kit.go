package web

func (s site) addKitPages() {}
