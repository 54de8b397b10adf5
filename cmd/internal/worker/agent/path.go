package agent

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Getenv gives a variable's value in env, where the last setting counts.
func Getenv(env []string, name string) string {
	for _, setting := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(setting, name+"="); ok {
			return value
		}
	}
	return ""
}

// Find looks for a program on the PATH in env, and gives "" if there is none.
// Relative entries are skipped, since they would lead into a checkout.
func Find(program string, env []string) string {
	for _, dir := range filepath.SplitList(Getenv(env, "PATH")) {
		if found, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(dir) {
			return found
		}
	}
	return ""
}

var plainWord = regexp.MustCompile(`^[\w@%+:,./-]+$`)

// Quote writes text as one word of a shell command.
func Quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
