package cli

type releaseCommands struct{}
