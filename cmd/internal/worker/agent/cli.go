package agent

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"time"
)

// probeTimeout bounds a program that is run only to learn about it.
const probeTimeout = 30 * time.Second

// CLI describes an agent program that a worker finds by itself, so that the
// worker needs to know nothing of any one of them.
type CLI struct {
	Name    string // the runtime's, and the program's on PATH: see Find
	Title   string // as people know it
	Install string // the command that installs it
	Tested  string // the version that Intray is tested with

	// Home is the name of its default directory under HOME, such as ".claude".
	// Further logins are in directories named Home + "-*".
	Home string
	// HomeVariable is the variable that moves that directory.
	HomeVariable string
	// KeyVariables are those that let it run with no login.
	KeyVariables []string

	// Login reads who is signed in to a directory, from files alone, so it is
	// cheap to repeat. It reports false if nobody is.
	Login func(dir string) (Login, bool)
	// SignIn gives the command that signs a directory in.
	SignIn func(dir string) string
	// Sandbox tries the sandbox of the program at path. Its error says what to do.
	Sandbox func(ctx context.Context, path string, env []string) error
	// OwnSettings gives the arguments that keep a directory's settings out of an
	// interactive session.
	OwnSettings func(dir string) []string
	// At gives the runtime of the program at path.
	At func(path string) Runtime
}

// Login is the identity of an account. It holds no secret.
type Login struct {
	ID    string // the same on every machine, and never empty
	Email string
	Plan  string
}

var versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+\S*`)

// Version asks the program at path for its version. That starts a process, so
// keep the answer.
func Version(ctx context.Context, path string, env []string) (string, error) {
	output, err := Probe(ctx, env, path, "--version")
	if err != nil {
		return "", fmt.Errorf("`%s --version` failed (%w). Install it again", path, err)
	}
	return versionNumber.FindString(output), nil
}

// Probe runs a program briefly, outside any checkout, and gives its output.
func Probe(ctx context.Context, env []string, path string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = "/", append([]string{}, env...), time.Second
	output, err := cmd.CombinedOutput()
	return string(output), err
}
