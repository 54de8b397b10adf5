package server

// WebhooksConfig is what inbound webhooks need.
type WebhooksConfig struct{}

// Webhooks is the feature of inbound webhooks.
type Webhooks struct{}

func (s *Server) addWebhooks() {}
