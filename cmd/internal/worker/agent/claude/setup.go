package claude

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

const (
	serverName = "intray"

	role = "You are working unattended on a task from Intray, a team's inbox for its coding agents. " +
		"Nobody is watching this conversation. The tools of the intray server are how you read the task and reach people, " +
		"and what get_brief returns is your assignment.\n\n"
)

type object = map[string]any

// setup is the directory of files that configure one session. It is outside the
// checkout and private, since it holds the session's token.
type setup string

func writeSetup(job agent.Job, rules permissions) (setup, error) {
	s := setup(filepath.Join(job.StateDir, "claude-setup"))
	server := object{
		"type":       "http",
		"url":        job.Server.Endpoint("mcp"),
		"headers":    object{"Authorization": "Bearer " + job.Server.Token},
		"alwaysLoad": true, // or the model would have to search for the tools
	}
	prompt := role
	if rules.sandboxed {
		prompt += sandboxAdvice
	}
	return s, errors.Join(
		os.MkdirAll(string(s), 0o700),
		writeJSON(s.path("mcp.json"), object{"mcpServers": object{serverName: server}}),
		writeJSON(s.path("settings.json"), rules.settings(job)),
		os.WriteFile(s.path("prompt.md"), []byte(prompt+job.Checkout.Instructions), 0o600),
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

func writeJSON(path string, value object) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
