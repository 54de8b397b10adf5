package claude

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

// trySandbox tries bubblewrap, which containers and some distributions have
// installed but forbid. macOS has its sandbox built in.
func trySandbox(ctx context.Context, _ string, env []string) error {
	if runtime.GOOS == "darwin" {
		return nil
	}
	bwrap := agent.Find("bwrap", env)
	if bwrap == "" || agent.Find("socat", env) == "" {
		return errors.New("the sandbox needs bubblewrap and socat. Install both, as with `apt-get install bubblewrap socat`")
	}
	output, err := agent.Probe(ctx, env, bwrap, "--ro-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc", "/bin/sh", "-c", ":")
	if err != nil {
		return fmt.Errorf("bubblewrap doesn't run (%s). Allow unprivileged user namespaces", cmp.Or(strings.TrimSpace(output), err.Error()))
	}
	return nil
}

// sandboxSettings confines commands, with no fallback. Claude Code by itself lets
// them write to the checkout and its repository, apart from the repository's
// configuration and hooks.
func sandboxSettings(job agent.Job, reach agent.Reach) agent.Object {
	files := agent.Object{"denyRead": reach.Hidden, "allowRead": slices.Concat(reach.Readable, reach.Writable), "allowWrite": reach.Writable}
	if repo := job.Checkout.GitDir; repo != "" {
		files["denyWrite"] = []string{filepath.Join(repo, "commondir")} // it could lead the worker's git to another configuration
	}
	var keys []agent.Object
	for _, name := range agent.ModelKeys() {
		keys = append(keys, agent.Object{"name": name, "mode": "deny"})
	}
	return agent.Object{
		"enabled": true, "failIfUnavailable": true,
		"autoAllowBashIfSandboxed": false, "allowUnsandboxedCommands": true, // both come to decide
		"filesystem": files, "credentials": agent.Object{"envVars": keys},
	}
}

func (p permissions) env() []string {
	var env []string
	if p.sandboxed {
		for name, value := range p.reach.Variables() {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func (p permissions) advice() string {
	if !p.sandboxed {
		return ""
	}
	return "Your commands run in a sandbox. Reaching the network or leaving the sandbox waits for a person's approval, so do that only when the task needs it. " +
		"The sandbox shows placeholders such as .bashrc and .mcp.json as untracked files, which make git add -A fail: stage files by name."
}
