package cli

type kitCommands struct{}
