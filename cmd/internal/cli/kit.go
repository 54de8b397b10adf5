package cli

import "github.com/intray/intray/cmd/internal/cli/remote"

type kitCommands struct {
	Skill     remote.Skill     `cmd:"" help:"Upload SKILL.md folders, and grant them to agents."`
	Connector remote.Connector `cmd:"" help:"Give agents the tools of MCP servers."`
	Secret    remote.Secret    `cmd:"" help:"Keep secrets, and grant them to agents and projects."`
}
