package private

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var versionPattern = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// findBinaries gives the directory of the newest PostgreSQL that is installed,
// or of the major version that made the data, since no other can read it.
// A directory that the user chose is the only one tried.
func findBinaries(ctx context.Context, chosen, major string) (string, error) {
	candidates, where := []string{chosen}, "in "+chosen
	if chosen == "" {
		candidates, where = installations(ctx), "on this machine"
	}
	best, newest := "", 0
	for _, dir := range candidates {
		version := installedVersion(ctx, dir)
		if version > newest && (major == "" || major == strconv.Itoa(version)) {
			best, newest = dir, version
		}
	}
	switch {
	case best != "":
		return filepath.Abs(best)
	case major != "":
		return "", fmt.Errorf("the data was made by PostgreSQL %s, which is not %s: install that version, "+
			"or name its bin directory in INTRAY_POSTGRES_BIN", major, where)
	default:
		return "", cmp.Or(ctx.Err(), fmt.Errorf("PostgreSQL's server is not %s: install it with `%s`, "+
			"name its bin directory in INTRAY_POSTGRES_BIN, or use a database of your own with --database-url", where, installCommand))
	}
}

// installations lists the directories that may hold a server. Most packages keep it off PATH.
func installations(ctx context.Context) []string {
	var dirs []string
	if path, err := exec.LookPath("postgres"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	for _, pattern := range []string{
		"/usr/lib/postgresql/*/bin",         // Debian, Ubuntu
		"/usr/pgsql-*/bin",                  // Red Hat
		"/usr/libexec/postgresql*",          // Alpine
		"/opt/homebrew/opt/postgresql*/bin", // Homebrew
		"/usr/local/opt/postgresql*/bin",
		"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
		"/Applications/Postgres.app/Contents/Versions/*/bin",
	} {
		matches, _ := filepath.Glob(pattern) // the patterns are well formed
		dirs = append(dirs, matches...)
	}
	if len(dirs) == 0 {
		if dir, err := exec.CommandContext(ctx, "pg_config", "--bindir").Output(); err == nil {
			dirs = append(dirs, strings.TrimSpace(string(dir)))
		}
	}
	return dirs
}

// installedVersion is 0 if dir holds no server that runs.
func installedVersion(ctx context.Context, dir string) int {
	output, _ := exec.CommandContext(ctx, dir+"/postgres", "--version").Output()
	match := versionPattern.FindSubmatch(output)
	if match == nil {
		return 0
	}
	version, _ := strconv.Atoi(string(match[1]))
	return version
}
