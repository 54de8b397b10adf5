package agent

import (
	"os/exec"
	"path/filepath"
	"strings"
)

// Find looks for a program on the PATH in env, and gives "" if there is none.
// Relative entries are skipped, since they would lead into a checkout.
func Find(program string, env []string) string {
	var path string
	for _, setting := range env {
		if value, ok := strings.CutPrefix(setting, "PATH="); ok {
			path = value
		}
	}
	for _, dir := range filepath.SplitList(path) {
		if found, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(found) {
			return found
		}
	}
	return ""
}
