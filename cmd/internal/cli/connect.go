package cli

type connectCommands struct{}
