package codex

import (
	"strconv"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

// serverArgs switches off what acts outside the sandbox or outlives the session.
func serverArgs(withKey, withHooks bool) []string {
	args := []string{"app-server", "-c", "features.hooks=" + strconv.FormatBool(withHooks)}
	for _, feature := range []string{
		"apps", "plugins", "browser_use", "computer_use", "skill_mcp_dependency_install", "goals",
		"memories",                     // they would carry one task's text into others
		"shell_snapshot",               // it writes the environment, with its keys, to disk
		"unbounded_connection_retries", // the worker decides when to try again
	} {
		args = append(args, "-c", "features."+feature+"=false")
	}
	if withKey { // so that the key is not stored, and replaces no login
		args = append(args, "-c", `cli_auth_credentials_store="ephemeral"`)
	}
	return args
}

// ownerConfig is the part of the owner's config.toml that a thread must undo.
// The rest, such as the provider and the default model, applies.
type ownerConfig struct {
	Servers   map[string]struct{} `json:"mcp_servers"`
	Providers map[string]struct {
		KeyVariable string `json:"env_key"`
	} `json:"model_providers"`
}

// threadSettings travels over stdin, so the session's token is in no file,
// argument or variable.
func threadSettings(job agent.Job, rules permissions, owner ownerConfig, own repository) agent.Object {
	servers := agent.Object{}
	for name := range owner.Servers {
		servers[name] = agent.Object{"enabled": false}
	}
	for _, server := range job.ToolServers() {
		for server.Name != agent.ToolServer && servers[server.Name] != nil {
			server.Name += "-team" // or it would be merged with the owner's
		}
		servers[server.Name] = agent.Object{
			"url": server.URL, "http_headers": job.Bearer(), "tool_timeout_sec": agent.ToolTimeout.Seconds(),
			"enabled": true, "required": true, "default_tools_approval_mode": "approve",
		}
	}
	keys := agent.ModelKeys()
	for _, provider := range owner.Providers {
		if provider.KeyVariable != "" {
			keys = append(keys, provider.KeyVariable)
		}
	}
	config := agent.Object{
		"mcp_servers": servers,
		// Left alone, Codex would trust the repository and run what its settings name.
		"projects":                 agent.Object{job.Checkout.Dir: agent.Object{"trust_level": "untrusted"}},
		"allow_login_shell":        false, // its profile would replace the worker's PATH
		"shell_environment_policy": agent.Object{"inherit": "all", "exclude": keys, "set": rules.env()},
	}
	settings := agent.Object{"cwd": job.Checkout.Dir, "developerInstructions": job.Instructions(), "approvalsReviewer": "user", "config": config}
	if job.Model != "" {
		settings["model"] = job.Model
	}
	if job.Effort != "" {
		config["model_reasoning_effort"] = job.Effort
	}
	if len(job.Skills) > 0 { // or the model would have only their names to choose by
		config["features.omit_skill_descriptions"] = false
	}
	own.apply(job, config, servers)
	rules.apply(settings, config)
	return settings
}
