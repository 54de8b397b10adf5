package claude

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

const (
	sandboxAdvice = "Your commands run in a sandbox with no network. It shows placeholders such as .bashrc and .mcp.json as untracked files, " +
		"which make git add -A fail: stage files by name.\n\n"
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
