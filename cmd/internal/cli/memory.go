package cli

import "github.com/intray/intray/cmd/internal/cli/remote"

type memoryCommands struct {
	Note      remote.Note      `cmd:"" help:"Keep the notes that agents start with."`
	Decisions remote.Decisions `cmd:"" help:"List or search what the team has decided."`
}
