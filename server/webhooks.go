package server

import "github.com/intray/intray/auth/vault"

// WebhooksConfig is what inbound webhooks need.
type WebhooksConfig struct {
	Vault *vault.Vault // seals every feature's secrets; all replicas need the same key
}

// Webhooks is the feature of inbound webhooks.
type Webhooks struct{}

func (s *Server) addWebhooks() {}
