package cli

type memoryCommands struct{}
