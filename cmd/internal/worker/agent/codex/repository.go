package codex

import (
	"context"
	"encoding/json"
	"path/filepath"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/rpc"
	"github.com/intray/intray/server/api"
)

// repository is what is picked out of a trusted repository's settings. To Codex
// it stays untrusted, since the rest of them could widen the permit.
type repository struct {
	Servers map[string]agent.Object `json:"mcp_servers"`
	Hooks   agent.Hooks
}

// readRepository has Codex parse the settings, which it shows even when it doesn't apply them.
func (c *conversation) readRepository() (own repository, err error) {
	dir := filepath.Join(c.job.Checkout.Dir, home)
	var config struct {
		Layers []struct {
			Name   struct{ DotCodexFolder string }
			Config repository
		}
	}
	var others struct {
		Data []struct{ Hooks []struct{ Key string } }
	}
	if err := c.peer.Call("config/read", agent.Object{"cwd": c.job.Checkout.Dir, "includeLayers": true}, &config); err != nil {
		return own, err
	}
	if err := c.peer.Call("hooks/list", agent.Object{"cwds": []string{"/"}}, &others); err != nil {
		return own, err
	}
	for _, layer := range config.Layers {
		if layer.Name.DotCodexFolder == dir {
			own = layer.Config
		}
	}
	off := agent.Object{} // the owner's hooks
	for _, entry := range others.Data {
		for _, hook := range entry.Hooks {
			off[hook.Key] = agent.Object{"enabled": false}
		}
	}
	own.Hooks = own.Hooks.Join(agent.ReadHooks(filepath.Join(dir, "hooks.json")))
	own.Hooks["state"] = off
	return own, nil
}

// apply adds the hooks and the servers, each of whose tools is put to the permit.
func (r repository) apply(job agent.Job, config, servers agent.Object) {
	if r.Hooks != nil {
		config["hooks"], config["bypass_hook_trust"] = r.Hooks, true
	}
	for name, server := range r.Servers {
		if _, taken := servers[name]; taken || server == nil || job.PassesForToolServer(name) {
			continue // the owner's server of that name would be merged with it
		}
		delete(server, "tools")
		server["default_tools_approval_mode"] = "prompt"
		if job.Permit == agent.PermitAll {
			server["default_tools_approval_mode"] = "approve"
		}
		servers[name] = server
	}
}

// approveTool answers the prompt for a call of a repository's server. A server's
// own questions come the same way, and are declined.
func (c *conversation) approveTool(request rpc.Message) {
	var asked struct {
		ServerName string
		Meta       struct {
			Kind  string          `json:"codex_approval_kind"`
			Tool  string          `json:"tool_name"`
			Input json.RawMessage `json:"tool_params"`
		} `json:"_meta"`
	}
	_ = json.Unmarshal(request.Params, &asked) // then it has no kind
	c.settle(request, "action", func(ctx context.Context) string {
		if asked.Meta.Kind != "mcp_tool_call" || asked.Meta.Tool == "" {
			return "Nobody is here to answer a server's question."
		}
		return c.job.Decide(ctx, api.Permission{Tool: "mcp__" + asked.ServerName + "__" + asked.Meta.Tool, Action: string(asked.Meta.Input)})
	})
}
