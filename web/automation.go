package web

func (s site) addAutomationPages() {}
