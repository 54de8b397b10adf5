package web

func (s site) addWebhookPages() {}
