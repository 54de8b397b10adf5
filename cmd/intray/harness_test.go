package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/api"
)

// patience bounds every wait. It is reached only when a test fails.
const patience = 90 * time.Second

// binDir is the whole PATH of what the tests run: the intray under test and the
// system's programs, less any agent CLI, which would be the developer's own.
var binDir string

func TestMain(m *testing.M) {
	code := 1
	if err := install(); err != nil {
		fmt.Fprintln(os.Stderr, "build intray:", err)
	} else {
		code = dbtest.Run(m)
	}
	os.RemoveAll(binDir)
	os.Exit(code)
}

func install() (err error) {
	if binDir, err = os.MkdirTemp("", "intray-bin-"); err != nil {
		return err
	}
	build := exec.Command("go", "build", "-o", binDir)
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		build.Args = append(build.Args, "-race")
	}
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return err
	}

	var programs []string
	for _, name := range []string{"git", "postgres"} {
		if path, err := exec.LookPath(name); err == nil {
			programs = append(programs, path)
		}
	}
	system, _ := filepath.Glob("/usr/bin/*")
	essential, _ := filepath.Glob("/bin/*")
	for _, path := range slices.Concat(programs, system, essential) {
		if name := filepath.Base(path); !slices.Contains(api.AgentRuntimes(), name) {
			if err := os.Symlink(path, filepath.Join(binDir, name)); err != nil && !os.IsExist(err) {
				return err
			}
		}
	}
	return nil
}

// machine is a user's account: an empty home, and an environment with nothing
// of the developer's settings or credentials.
type machine struct {
	t    *testing.T
	home string
	env  []string
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	home := t.TempDir()
	return &machine{t: t, home: home, env: []string{
		"HOME=" + home,
		"XDG_DATA_HOME=" + home,
		"PATH=" + binDir,
		"GORACE=atexit_sleep_ms=0 halt_on_error=1",
		"INTRAY_POSTGRES_BIN=" + os.Getenv("INTRAY_POSTGRES_BIN"),
	}}
}

// with gives the same account with variables added or replaced.
func (m *machine) with(env ...string) *machine {
	return &machine{t: m.t, home: m.home, env: slices.Concat(m.env, env)}
}

// dataDir is where intray keeps its files unless told otherwise.
func (m *machine) dataDir() string { return filepath.Join(m.home, "intray") }

// script writes a shell script and gives its path.
func (m *machine) script(body string) string {
	m.t.Helper()
	path := filepath.Join(m.t.TempDir(), "script")
	// A process forked by another test while we held the file open would make it busy.
	write := exec.Command("sh", "-c", `cat >"$0" && chmod +x "$0"`, path)
	write.Stdin = strings.NewReader("#!/bin/sh\nset -eu\n" + body + "\n")
	require.NoError(m.t, write.Run())
	return path
}

func (m *machine) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(binDir, "intray"), args...)
	cmd.Env, cmd.Dir = m.env, m.home
	return cmd
}

// try runs intray to its end, with input piped in if there is any.
func (m *machine) try(input string, args ...string) (stdout, stderr string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var out, errOut bytes.Buffer
	cmd := m.command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &out, &errOut
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	err = cmd.Run()
	return strings.TrimSuffix(out.String(), "\n"), errOut.String(), err
}

// run gives the output of a command that must succeed.
func (m *machine) run(args ...string) string {
	m.t.Helper()
	return m.pipe("", args...)
}

// pipe is run with input.
func (m *machine) pipe(input string, args ...string) string {
	m.t.Helper()
	stdout, stderr, err := m.try(input, args...)
	require.NoError(m.t, err, "intray %q: %s", args, stderr)
	return stdout
}

// refuse gives the complaint of a command that must fail and print nothing else.
func (m *machine) refuse(args ...string) string {
	m.t.Helper()
	stdout, stderr, err := m.try("", args...)
	require.Error(m.t, err, "intray %q: %s", args, stdout)
	require.Empty(m.t, stdout)
	return stderr
}

// runJSON decodes the output of a command that is given --json.
func runJSON[Reply any](m *machine, args ...string) (reply Reply) {
	m.t.Helper()
	require.NoError(m.t, json.Unmarshal([]byte(m.run(append(args, "--json")...)), &reply))
	return reply
}
