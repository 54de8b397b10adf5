package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Reach is what a job's agent may touch unasked, whichever runtime enforces it.
// Paths have no symbolic links, and the agent's own stay open inside a hidden one.
type Reach struct {
	Writable []string
	Readable []string
	Hidden   []string
	// Scratch is the writable directory for temporary files and caches.
	Scratch string
}

// Reach works it out, and makes the scratch directory.
func (j Job) Reach() (Reach, error) {
	scratch := filepath.Join(j.StateDir, "scratch")
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return Reach{}, fmt.Errorf("the worker couldn't make the agent's scratch directory: %w", err)
	}
	own, shown := []string{j.Checkout.Dir, j.Artifacts}, []string{j.Attachments, j.SkillDir, j.Checkout.GitDir}
	if j.Plan {
		own, shown = nil, append(shown, own...)
	}
	return Reach{
		Writable: resolveAll(append(own, scratch)), Readable: resolveAll(shown),
		Hidden: resolveAll(slices.Concat(j.Hidden, j.logins(), []string{j.StateDir})), Scratch: resolve(scratch),
	}, nil
}

// logins finds where agent programs and git keep their credentials.
func (j Job) logins() []string {
	home := Getenv(j.Env, "HOME")
	found := []string{j.Account, Getenv(j.Env, "CLAUDE_CONFIG_DIR"), Getenv(j.Env, "CODEX_HOME")}
	for _, name := range []string{".local/share/opencode", ".ssh", ".netrc", ".git-credentials", ".config/git/credentials", ".config/gh"} {
		found = append(found, filepath.Join(home, name))
	}
	entries, _ := os.ReadDir(home) // then no agent can read it either
	for _, entry := range entries {
		for _, prefix := range []string{".claude", ".codex", ".gemini"} {
			if strings.HasPrefix(entry.Name(), prefix) {
				found = append(found, filepath.Join(home, entry.Name()))
			}
		}
	}
	return found
}

// Variables suit common tools to a sandbox. Caches move to the scratch directory:
// the owner's own stay read-only, since what is in them later runs unconfined.
func (r Reach) Variables() map[string]string {
	return map[string]string{
		"GOCACHE":             filepath.Join(r.Scratch, "go-build"),
		"GOLANGCI_LINT_CACHE": filepath.Join(r.Scratch, "golangci-lint"),
		"npm_config_cache":    filepath.Join(r.Scratch, "npm"),
		"UV_CACHE_DIR":        filepath.Join(r.Scratch, "uv"),

		"npm_config_update_notifier": "false", // or each npm test would ask for the network
	}
}

// Reads reports whether there are paths, all in the agent's own directories.
func (r Reach) Reads(paths ...string) bool {
	return all(paths, func(path string) bool { return Under(path, slices.Concat(r.Readable, r.Writable)) })
}

// Writes reports whether there are paths, all the agent's to change. Dotfiles
// are not, since git's and an agent's own settings name programs to run.
func (r Reach) Writes(paths ...string) bool {
	return all(paths, func(path string) bool {
		return slices.ContainsFunc(r.Writable, func(dir string) bool {
			return Under(path, []string{dir}) && !strings.Contains(path[len(dir):], "/.")
		})
	})
}

func all(paths []string, holds func(resolved string) bool) bool {
	return len(paths) > 0 && !slices.ContainsFunc(paths, func(path string) bool { return !filepath.IsAbs(path) || !holds(resolve(path)) })
}

// Hides reports whether the absolute path is one that not even a person can open
// to a tool. That includes the environments of processes.
func (r Reach) Hides(path string) bool {
	path = resolve(path)
	return Under(path, append([]string{"/proc"}, r.Hidden...)) && !Under(path, slices.Concat(r.Readable, r.Writable))
}

// Under reports whether path is one of dirs, or inside one.
func Under(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") })
}

// resolve follows the links in as much of a path as exists. A link that leads
// nowhere gives "", which is under nothing.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	dir, name := filepath.Split(strings.TrimRight(path, "/"))
	if _, err := os.Lstat(path); err == nil || dir == "" || name == ".." {
		return ""
	}
	if dir = resolve(dir); dir == "" {
		return ""
	}
	return filepath.Join(dir, name)
}

// resolveAll keeps the paths that exist, once each.
func resolveAll(paths []string) []string {
	var found []string
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil && path != "" && !slices.Contains(found, target) {
			found = append(found, target)
		}
	}
	return found
}
