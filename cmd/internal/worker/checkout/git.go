package checkout

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/intray/intray/cmd/internal/worker/process"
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

// git runs git on the cache, with the owner's settings and credentials but with
// no hooks and no way to prompt. It never runs inside a checkout, where an
// agent could have changed what .git points to.
func (c *cache) git(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	runtime.LockOSThread() // see process.Detached
	defer runtime.UnlockOSThread()

	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{
		"--git-dir=" + c.dir, "--bare",
		"--config-env=remote." + upstream + ".url=INTRAY_REMOTE",
		"-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false",
		"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "submodule.recurse=false",
		"-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=120",
	}, args)...)
	stdout, stderr := &process.Head{Limit: maxGitOutput}, &process.Head{Limit: maxGitOutput}
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = "/", c.gitEnv(), stdout, stderr
	cmd.SysProcAttr, cmd.WaitDelay = process.Detached(), gitGrace
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }

	// The state decides, since ssh may leave a shared connection holding the pipes.
	if err := cmd.Run(); cmd.ProcessState == nil || !cmd.ProcessState.Success() {
		said := strings.Join(strings.Fields(c.remote.redact(stderr.String())), " ")
		return "", fmt.Errorf("git %s: %.*s", args[0], maxGitError, cmp.Or(said, err.Error()))
	}
	return strings.TrimSuffix(stdout.String(), "\n"), nil
}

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
	return append(env,
		"INTRAY_REMOTE="+c.remote.address,
		"GIT_ALLOW_PROTOCOL=https:ssh:"+c.remote.scheme,
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never",
		// For the one commit that the worker makes, in an empty repository.
		"GIT_AUTHOR_NAME=Intray", "GIT_AUTHOR_EMAIL=worker@intray.invalid",
		"GIT_COMMITTER_NAME=Intray", "GIT_COMMITTER_EMAIL=worker@intray.invalid",
	)
}
