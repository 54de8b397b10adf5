package web

func (s site) addTerminalPages() {}
