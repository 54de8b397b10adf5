package checkout

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

const (
	// gitTimeout bounds one call, which may be the first fetch of a large repository.
	gitTimeout   = 30 * time.Minute
	gitGrace     = 3 * time.Second
	maxGitOutput = 16 << 20
	maxGitError  = 2000

	// upstream is the remote with its credentials. It is defined through the
	// environment, which keeps them out of argv and the cache's configuration.
	upstream = "intray-upstream"
)

// git runs git on the cache, with the owner's settings and credentials. It
// never runs inside a checkout, where an agent could have changed what .git points to.
func (c *cache) git(ctx context.Context, args ...string) (string, error) {
	return c.call().run(ctx, args...)
}

func (c *cache) call() gitCall {
	return gitCall{
		dir: "/", env: c.gitEnv(), remote: c.remote,
		options: []string{"--git-dir=" + c.dir, "--bare", "--config-env=remote." + upstream + ".url=INTRAY_REMOTE"},
	}
}

// gitCall is a way to run git, always with no hooks and no way to prompt.
type gitCall struct {
	dir          string
	env, options []string
	remote       remote    // whose credentials are kept out of errors
	stdin        io.Reader // may be nil
	stdout       io.Writer // if nil, run returns the output
}

func (g gitCall) run(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	runtime.LockOSThread() // see process.Detached
	defer runtime.UnlockOSThread()

	cmd := exec.CommandContext(ctx, "git", slices.Concat(g.options, []string{
		"-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false",
		"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "submodule.recurse=false",
		"-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=120",
	}, args)...)
	stdout, stderr := &process.Head{Limit: maxGitOutput}, &process.Head{Limit: maxGitOutput}
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = g.dir, g.env, g.stdin, cmp.Or(g.stdout, io.Writer(stdout)), stderr
	cmd.SysProcAttr, cmd.WaitDelay = process.Detached(), gitGrace
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }

	// The state decides, since ssh may leave a shared connection holding the pipes.
	if err := cmd.Run(); cmd.ProcessState == nil || !cmd.ProcessState.Success() {
		said := api.OneLine(g.remote.redact(stderr.String()))
		return "", fmt.Errorf("git %s: %.*s", args[0], maxGitError, cmp.Or(said, err.Error()))
	}
	return strings.TrimSuffix(stdout.String(), "\n"), nil
}

func (g gitCall) reading(stdin io.Reader) gitCall  { g.stdin = stdin; return g }
func (g gitCall) writing(stdout io.Writer) gitCall { g.stdout = stdout; return g }

func (g gitCall) with(env ...string) gitCall { g.env = slices.Concat(g.env, env); return g }

func (c *cache) gitEnv() []string {
	// A worker started from a hook or an alias inherits these, and they would
	// turn git on a person's own repository.
	misleading := []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_NAMESPACE", "GIT_PREFIX",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_SHALLOW_FILE", "GIT_CONFIG",
	}
	env := slices.DeleteFunc(slices.Clone(c.env), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(misleading, name)
	})
	return append(append(env, Signature{}.Env()...),
		"INTRAY_REMOTE="+c.remote.address,
		"GIT_ALLOW_PROTOCOL=https:ssh:"+c.remote.scheme,
		// An agent can write refs, and a replacement would change what other tasks check out.
		"GIT_NO_REPLACE_OBJECTS=1",
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never",
	)
}
