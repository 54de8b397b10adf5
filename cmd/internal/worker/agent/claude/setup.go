package claude

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

const toolPrefix = "mcp__" + agent.ToolServer + "__"

// setup is the directory of files that configure one session. It is outside the
// checkout and private, since it holds the session's token.
type setup string

func writeSetup(job agent.Job, rules permissions) (setup, error) {
	s := setup(filepath.Join(job.StateDir, "claude-setup"))
	server := agent.Object{
		"type":       "http",
		"url":        job.Server.Endpoint("mcp"),
		"headers":    agent.Object{"Authorization": "Bearer " + job.Server.Token},
		"alwaysLoad": true, // or the model would have to search for the tools
	}
	return s, errors.Join(
		os.MkdirAll(string(s), 0o700),
		agent.WriteJSON(s.path("mcp.json"), agent.Object{"mcpServers": agent.Object{agent.ToolServer: server}}),
		agent.WriteJSON(s.path("settings.json"), rules.settings()),
		os.WriteFile(s.path("prompt.md"), []byte(job.Instructions()), 0o600),
	)
}

// args loads these files and no others. A repository's settings could run its
// commands, and the owner's could allow more than the permit does.
func (s setup) args() []string {
	return []string{
		"--mcp-config", s.path("mcp.json"), "--strict-mcp-config",
		"--settings", s.path("settings.json"), "--setting-sources", "",
		"--append-system-prompt-file", s.path("prompt.md"),
	}
}

func (s setup) path(name string) string { return filepath.Join(string(s), name) }

func (s setup) remove() {
	_ = os.RemoveAll(string(s)) // the token in it ends with the session anyway
}
