package claude

import (
	"context"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

const (
	probeTimeout = 10 * time.Second

	sandboxAdvice = "Your commands run in a sandbox with no network. It shows placeholders such as .bashrc and .mcp.json as untracked files, " +
		"which make git add -A fail: stage files by name.\n\n"
)

// sandboxWorks tries bubblewrap, which containers and some distributions have
// installed but forbid. macOS has its sandbox built in.
func sandboxWorks(ctx context.Context, env []string) bool {
	if runtime.GOOS == "darwin" {
		return true
	}
	bwrap := agent.Find("bwrap", env)
	if bwrap == "" || agent.Find("socat", env) == "" {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	probe := exec.CommandContext(ctx, bwrap, "--ro-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc", "/bin/sh", "-c", ":")
	probe.Env = env
	return probe.Run() == nil
}

// sandboxSettings confines commands, with no way out and no fallback. Claude
// Code by itself lets them write to the checkout and its repository, apart from
// the repository's configuration and hooks.
func sandboxSettings(job agent.Job) object {
	files := object{"denyRead": append([]string{}, job.Hidden...), "allowRead": []string{job.Checkout.Dir}}
	if repo := job.Checkout.GitDir; repo != "" {
		files["allowRead"] = []string{job.Checkout.Dir, repo}
		files["denyWrite"] = []string{filepath.Join(repo, "commondir")} // it could lead the worker's git to another configuration
	}
	return object{
		"enabled": true, "autoAllowBashIfSandboxed": true,
		"failIfUnavailable": true, "allowUnsandboxedCommands": false,
		"filesystem": files,
	}
}
