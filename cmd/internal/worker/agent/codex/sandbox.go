package codex

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

// trySandbox runs an empty command in it.
func trySandbox(ctx context.Context, path string, env []string) error {
	output, err := agent.Probe(ctx, env, path, "sandbox", "--permission-profile", ":read-only", "--", "/bin/sh", "-c", ":")
	if err != nil {
		return fmt.Errorf("the sandbox of Codex doesn't run (%s). On Linux, install bubblewrap and allow unprivileged user namespaces",
			cmp.Or(api.Clip(strings.TrimSpace(output), 500), err.Error()))
	}
	return nil
}

// profile is the reach as a permission profile. What it denies stays denied even
// to a command that a person lets out of the sandbox.
func profile(reach agent.Reach) agent.Object {
	files := agent.Object{":root": "read"}
	for _, path := range reach.Hidden {
		if !agent.Under(filepath.Dir(path), reach.Hidden) {
			deny(files, path, reach)
		}
	}
	for _, path := range reach.Writable {
		files[path] = "write"
	}
	// With no network at all, commands couldn't even use loopback or Node's pipes.
	// This gives them a network of their own, whose only way out is a proxy that prompts.
	return agent.Object{"filesystem": files, "network": agent.Object{"enabled": true}}
}

// deny hides a path. Codex can open a denied directory's descendant for writing
// but not for reading, so one that leads to something readable is denied entry by entry.
func deny(files agent.Object, path string, reach agent.Reach) {
	leadsTo := func(inner string) bool { return agent.Under(inner, []string{path}) }
	switch {
	case slices.Contains(reach.Readable, path), slices.Contains(reach.Writable, path):
	case slices.ContainsFunc(reach.Readable, leadsTo):
		entries, _ := os.ReadDir(path) // then no command can list it either
		for _, entry := range entries {
			if entry.Type()&os.ModeSymlink == 0 {
				deny(files, filepath.Join(path, entry.Name()), reach)
			}
		}
	default:
		files[path] = "deny"
	}
}
