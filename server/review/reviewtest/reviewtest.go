// Package reviewtest makes commits with the real git, and sends them as a worker does.
package reviewtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

// Files maps paths to contents.
type Files map[string]string

// Repo is a repository, and the commit that its diffs start from.
type Repo struct {
	Dir, Base string
	t         testing.TB
}

// New makes a repository whose base has some files.
func New(t testing.TB, files Files) *Repo {
	t.Helper()
	r := &Repo{Dir: t.TempDir(), t: t}
	r.Git("init")
	r.Base = r.Commit(files)
	return r
}

// Git runs git with none of the machine's settings, and gives its output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	git := exec.CommandContext(r.t.Context(), "git", append([]string{"-c", "user.name=Agent", "-c", "user.email=agent@example.com"}, args...)...)
	git.Dir, git.Env = r.Dir, []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	output, err := git.Output()
	require.NoError(r.t, err, args)
	return string(output)
}

// Commit writes some files, and commits all that has changed.
func (r *Repo) Commit(files Files) string {
	r.t.Helper()
	for name, content := range files {
		path := filepath.Join(r.Dir, name)
		require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(r.t, os.WriteFile(path, []byte(content), 0o644))
	}
	r.Git("add", "--all")
	r.Git("commit", "--allow-empty", "--message", "Work")
	return strings.TrimSpace(r.Git("rev-parse", "HEAD"))
}

// Save stores a checkpoint under a commit, without its diff. The server never reads its bytes.
func (r *Repo) Save(worker *api.Client, session, commit string) {
	r.t.Helper()
	require.NoError(r.t, worker.PutCheckpoint(r.t.Context(), session, api.Checkpoint{Base: r.Base, Commit: commit, Size: 1}, strings.NewReader("-")))
}

// Send commits some files, and stores the checkpoint and its diff.
func (r *Repo) Send(worker *api.Client, session string, files Files) (commit string) {
	r.t.Helper()
	commit = r.Commit(files)
	r.Save(worker, session, commit)
	patch := r.Git("diff-tree", "-p", "-M", "--full-index", r.Base, commit)
	in := api.DiffUpload{Base: r.Base, Commit: commit, Size: int64(min(len(patch), api.MaxDiff))}
	require.NoError(r.t, worker.PutDiff(r.t.Context(), session, in, strings.NewReader(patch[:in.Size])))
	return commit
}
