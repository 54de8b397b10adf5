package server

import (
	"cmp"

	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/server/hook"
)

// WebhooksConfig is what inbound webhooks need.
type WebhooksConfig struct {
	// Vault seals every feature's secrets. All replicas need the same key; with none, no secret can be kept.
	Vault *vault.Vault
}

// Webhooks is the feature of inbound webhooks.
type Webhooks struct {
	Hooks *hook.Service
}

func (s *Server) addWebhooks() {
	s.config.Vault = cmp.Or(s.config.Vault, vault.InFile(""))
	s.Hooks = hook.New(s.config.Pool, s.ledger, s.config.Vault, s.config.PublicURL)
	s.Hooks.Routes(s.Echo, s.api)
}
