package cli

import "github.com/intray/intray/server"

// webhookFlags is part of serve.
type webhookFlags struct{}

func (f webhookFlags) validate() error { return nil }

// configure runs once the database is open.
func (f webhookFlags) configure(*server.Config, databaseFlags) error { return nil }

type webhookCommands struct{}
