package codex

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

// trySandbox also checks for the proxy, without which the network would be wide open.
func trySandbox(ctx context.Context, path string, env []string) error {
	output, err := agent.Probe(ctx, env, path, "sandbox", "--enable", "network_proxy",
		"-c", `permissions.probe={extends=":read-only", network.enabled=true}`, "-c", `default_permissions="probe"`, "--permission-profile", "probe",
		"--", "/bin/sh", "-c", `: "${CODEX_NETWORK_PROXY_ACTIVE:?}"`)
	if err != nil {
		return fmt.Errorf("the sandbox of Codex doesn't run (%s). Update Codex and, on Linux, install bubblewrap and allow unprivileged user namespaces",
			cmp.Or(api.Clip(strings.TrimSpace(output), 500), err.Error()))
	}
	return nil
}

// profile is the reach as a permission profile. What it denies stays denied even
// to a command that a person lets out of the sandbox.
func profile(reach agent.Reach, hosts map[string]string) agent.Object {
	files := agent.Object{":root": "read"}
	denied := denials(reach)
	for _, path := range denied {
		if !agent.Under(filepath.Dir(path), denied) {
			files[path] = "deny"
		}
	}
	for _, path := range reach.Writable {
		files[path] = "write"
	}
	// With no network at all, commands couldn't even use loopback or Node's pipes.
	// This gives them a network of their own, whose only way out is a proxy.
	// On macOS its loopback would be the machine's.
	return agent.Object{"filesystem": files, "network": agent.Object{"enabled": true, "domains": hosts, "allow_local_binding": runtime.GOOS == "linux"}}
}

// denials gives the paths to hide. None may lie above the agent's own: Codex can't
// open such a one for reading, and would run an approved command in HOME for want
// of the checkout. So there it hides the other entries, two levels deep, which
// covers other repositories and workspaces. Tasks of the same repository stay
// readable: they share its objects anyway, and come and go while a session runs.
func denials(reach agent.Reach) (denied []string) {
	own := slices.Concat(reach.Readable, reach.Writable)
	leadsToOwn := func(path string) bool {
		return slices.ContainsFunc(own, func(dir string) bool { return agent.Under(dir, []string{path}) })
	}
	var hide func(path string, depth int)
	hide = func(path string, depth int) {
		if !leadsToOwn(path) {
			denied = append(denied, path)
		} else if depth > 0 && !agent.Under(path, own) {
			if info, err := os.Stat(path); err != nil || info.Mode()&0o400 == 0 {
				return // no command can list it, though the worker might as root
			}
			entries, _ := os.ReadDir(path) // likewise
			for _, entry := range entries {
				if entry.Type()&os.ModeSymlink == 0 {
					hide(filepath.Join(path, entry.Name()), depth-1)
				}
			}
		}
	}
	for _, hidden := range reach.Hidden {
		hide(hidden, 2)
	}
	return denied
}
