package web

func (s site) addMemoryPages() {}
