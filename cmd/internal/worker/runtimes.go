package worker

import (
	"os"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/acp"
	"github.com/intray/intray/cmd/internal/worker/agent/claude"
	"github.com/intray/intray/cmd/internal/worker/agent/codex"
	"github.com/intray/intray/cmd/internal/worker/agent/command"
	"github.com/intray/intray/server/api"
)

// CLIs lists the agent programs that a worker finds by itself.
func CLIs() []agent.CLI { return []agent.CLI{claude.CLI(), codex.CLI()} }

// runtimes gives what can run here now, by name. It looks afresh each time, so
// that installing an agent needs no restart.
func (c Config) runtimes() map[string]agent.Runtime {
	found := map[string]agent.Runtime{}
	if intray, err := os.Executable(); err == nil {
		found[api.RuntimeExample] = command.Example(intray)
	}
	for _, cli := range CLIs() {
		if path := agent.Find(cli.Name, c.Env); path != "" {
			found[cli.Name] = cli.At(path)
		}
	}
	if runtime, err := acp.Parse(c.ACP, c.Env); err == nil {
		found[api.RuntimeACP] = runtime
	}
	for name, path := range c.Commands {
		found[name] = command.Runtime{Name: name, Path: path}
	}
	return found
}
