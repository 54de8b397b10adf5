// Package service runs the worker as a service of its user's, under systemd or launchd.
package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

// Manager is the system's keeper of user services.
type Manager struct {
	File string // describes the service

	env      []string
	program  string
	describe func(command, env []string) string
	// The program's arguments. Stopping may fail, as the service may not be running.
	start, stop [][]string
}

// For gives the manager of an operating system, for the user with this environment.
func For(system string, env []string) (Manager, error) {
	home := agent.Getenv(env, "HOME")
	switch {
	case !filepath.IsAbs(home):
		return Manager{}, errors.New("a user's service needs a home directory: set HOME")
	case system == "darwin":
		return launchd(home, env), nil
	default:
		return systemd(home, env), nil
	}
}

// Write describes a service that runs command with env, in a private file, since env may hold a key.
func (m Manager) Write(command, env []string) error {
	if slices.ContainsFunc(slices.Concat(command, env), func(text string) bool { return strings.ContainsFunc(text, unicode.IsControl) }) {
		return errors.New("a flag or a variable holds a line break or the like, which a service can't be given: take it out")
	}
	err := errors.Join(os.MkdirAll(filepath.Dir(m.File), 0o700), os.RemoveAll(m.File), os.WriteFile(m.File, []byte(m.describe(command, env)), 0o600))
	if err != nil {
		return fmt.Errorf("write the service: %w", err)
	}
	return nil
}

// Start starts the service as it is now described, and at each login.
func (m Manager) Start(ctx context.Context) error {
	_ = m.run(ctx, m.stop)
	if err := m.run(ctx, m.start); err != nil {
		return fmt.Errorf("the service couldn't be started: %w. Try from an ordinary login, or run intray worker under a supervisor of your own", err)
	}
	return nil
}

// Remove stops the service and deletes its description.
func (m Manager) Remove(ctx context.Context) error {
	if _, err := os.Stat(m.File); err != nil {
		return fmt.Errorf("no worker is installed for this user: %w", err)
	}
	if err := m.run(ctx, m.stop); err != nil {
		fmt.Fprintf(os.Stderr, "The service wasn't stopped, perhaps since it wasn't running: %v\n", err)
	}
	return os.Remove(m.File)
}

func (m Manager) run(ctx context.Context, calls [][]string) error {
	path := agent.Find(m.program, m.env)
	if path == "" {
		return fmt.Errorf("%s is not on PATH", m.program)
	}
	for _, args := range calls {
		cmd := exec.CommandContext(ctx, path, args...)
		cmd.Env = m.env
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("`%s %s` said %q (%w)", m.program, strings.Join(args, " "), strings.TrimSpace(string(output)), err)
		}
	}
	return nil
}
