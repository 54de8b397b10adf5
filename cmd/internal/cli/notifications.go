package cli

import "github.com/intray/intray/server"

// notificationFlags is part of serve.
type notificationFlags struct{}

func (f notificationFlags) validate() error { return nil }

// configure runs once the database is open.
func (f notificationFlags) configure(*server.Config, databaseFlags) error { return nil }

type notificationCommands struct{}
