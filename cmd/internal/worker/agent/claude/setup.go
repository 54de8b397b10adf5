package claude

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

const (
	toolPrefix   = "mcp__" + agent.ToolServer + "__"
	toolsRequest = "connect-tools"
)

// writeSetup writes the files that configure a session, and gives the arguments
// that load these and no others. A repository's settings could run its commands,
// and the owner's could allow more than the permit does.
func writeSetup(job agent.Job, rules permissions) ([]string, error) {
	settings, prompt := filepath.Join(job.StateDir, "claude-settings.json"), filepath.Join(job.StateDir, "claude-prompt.md")
	var (
		args   []string
		err    error
		values = rules.settings()
	)
	plugin, pluginErr := skills(job)
	if rules.trusted {
		args, values["hooks"], err = repository(job)
	}
	if err := errors.Join(err, pluginErr, agent.WriteJSON(settings, values), os.WriteFile(prompt, []byte(job.Instructions()), 0o600)); err != nil {
		return nil, fmt.Errorf("the worker couldn't write Claude Code's settings: %w", err)
	}
	return append(append(args, plugin...), "--strict-mcp-config", "--settings", settings, "--setting-sources", "", "--append-system-prompt-file", prompt), nil
}

// connectTools is the request that gives Claude Code Intray's tools and the
// connectors. It travels over stdin, so the session's token is in no file, argument or variable.
func connectTools(job agent.Job) agent.Object {
	servers := agent.Object{}
	for _, server := range job.ToolServers() {
		servers[server.Name] = agent.Object{
			"type": "http", "url": server.URL, "headers": job.Bearer(), "timeout": agent.ToolTimeout.Milliseconds(),
			"alwaysLoad": true, // or the model would have to search for the tools
		}
	}
	return agent.Object{"type": "control_request", "request_id": toolsRequest, "request": agent.Object{"subtype": "mcp_set_servers", "servers": servers}}
}
