package claude

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

const (
	repoSettings = ".claude/settings.json"
	repoSkills   = ".claude/skills"
	repoServers  = ".mcp.json"
)

func trusts(ctx context.Context, job agent.Job) bool {
	return job.Trusts(ctx, repoSettings, repoSkills, repoServers, ".claude/hooks")
}

// repository gives the arguments that load a trusted repository's skills and MCP
// servers, and its hooks for the settings. They are picked out, since the rest of
// its settings could widen the permit.
func repository(job agent.Job) (args []string, hooks agent.Hooks, err error) {
	var own struct{ MCPServers agent.Object }
	agent.ReadJSON(filepath.Join(job.Checkout.Dir, repoServers), &own)
	servers := agent.Object{}
	for name, server := range own.MCPServers {
		if !job.PassesForToolServer(name) {
			servers[name] = server
		}
	}
	config, plugin := filepath.Join(job.StateDir, "claude-servers.json"), filepath.Join(job.StateDir, "repository")
	err = errors.Join(
		agent.WriteJSON(config, agent.Object{"mcpServers": servers}),
		os.RemoveAll(plugin), os.Mkdir(plugin, 0o700), os.Symlink(filepath.Join(job.Checkout.Dir, repoSkills), filepath.Join(plugin, "skills")),
	)
	return []string{"--mcp-config=" + config, "--plugin-dir=" + plugin}, agent.ReadHooks(filepath.Join(job.Checkout.Dir, repoSettings)).Join(nil), err
}
