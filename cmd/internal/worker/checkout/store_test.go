package checkout_test

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/server/api"
)

// scene is a person's repository, on the branch trunk, and a store beside it.
type scene struct {
	*checkout.Store

	t          *testing.T
	home, repo string
}

func newScene(t *testing.T) *scene {
	t.Helper()
	s := &scene{t: t, home: t.TempDir(), repo: t.TempDir()}
	env := []string{"HOME=" + s.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	s.Store = &checkout.Store{Dir: t.TempDir(), Policy: checkout.Policy{Local: true}, Env: env}
	s.git(s.repo, "init", "--initial-branch=trunk")
	return s
}

func (s *scene) git(dir string, args ...string) string {
	s.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, s.Env[:3]
	output, err := cmd.CombinedOutput()
	require.NoError(s.t, err, string(output))
	return strings.TrimSpace(string(output))
}

func (s *scene) write(dir, name, content string) {
	s.t.Helper()
	require.NoError(s.t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700))
}

func (s *scene) commit(dir, name, content string) {
	s.t.Helper()
	s.write(dir, name, content)
	s.git(dir, "add", ".")
	s.git(dir, "commit", "-m", "Write "+name)
}

func (s *scene) prepare(task string) checkout.Checkout {
	s.t.Helper()
	prepared, err := s.Prepare(s.t.Context(), task, &api.Project{Repo: s.repo})
	require.NoError(s.t, err)
	return prepared
}

func (s *scene) restart() { s.Store = &checkout.Store{Dir: s.Dir, Policy: s.Policy, Env: s.Env} }

func TestNewTasksStartFromTheFreshBaseAndFollowUpsKeepTheirWork(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.commit(s.repo, "old", "")
	first := s.prepare("first")
	s.write(first.Dir, "draft", "")
	s.commit(s.repo, "new", "")
	s.restart()

	assert.FileExists(t, filepath.Join(s.prepare("second").Dir, "new"))
	assert.Equal(t, first, s.prepare("first"))
	assert.FileExists(t, filepath.Join(first.Dir, "draft"))
	assert.NoFileExists(t, filepath.Join(first.Dir, "new"))
	assert.Equal(t, "intray/first", s.git(first.Dir, "branch", "--show-current"))
}

func TestBase(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.commit(s.repo, "common", "")
	s.git(s.repo, "switch", "-c", "release")
	s.commit(s.repo, "released", "")
	s.git(s.repo, "switch", "trunk")

	assert.NoFileExists(t, filepath.Join(s.prepare("default").Dir, "released"))
	_, err := s.Prepare(t.Context(), "named", &api.Project{Repo: s.repo, Base: "--typo"})
	assert.ErrorContains(t, err, `has no branch "--typo"`)
	named, err := s.Prepare(t.Context(), "named", &api.Project{Repo: s.repo, Base: "release"})
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(named.Dir, "released"))
}

func TestTenTasksAtOnce(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.commit(s.repo, "file", "")
	var tasks sync.WaitGroup
	for i := range 10 {
		tasks.Go(func() {
			prepared, err := s.Prepare(t.Context(), fmt.Sprint("task", i), &api.Project{Repo: s.repo})
			assert.NoError(t, err)
			assert.FileExists(t, filepath.Join(prepared.Dir, "file"))
		})
	}
	tasks.Wait()
}

func TestEmptyRepositoryCanBeCommittedTo(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	prepared := s.prepare("task")
	s.commit(prepared.Dir, "first", "")
	assert.Equal(t, "first", s.git(prepared.Dir, "ls-tree", "--name-only", "intray/task"))
}

func TestChangedRepositoryGivesANewCheckoutAndKeepsTheOld(t *testing.T) {
	t.Parallel()
	s, other := newScene(t), newScene(t)
	other.commit(other.repo, "moved", "")
	plain, err := s.Prepare(t.Context(), "task", nil)
	require.NoError(t, err)
	old := s.prepare("task")
	s.write(old.Dir, "draft", "")

	s.repo = other.repo

	assert.FileExists(t, filepath.Join(s.prepare("task").Dir, "moved"))
	assert.FileExists(t, filepath.Join(old.Dir, "draft"))
	assert.DirExists(t, plain.Dir)
}

func TestHalfMadeCheckoutIsMadeAgain(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.commit(s.repo, "file", "")
	half := s.prepare("task")
	// What a kill in the middle of worktree add and of a fetch leaves behind.
	require.NoError(t, os.Remove(filepath.Join(half.Dir, "file")))
	s.write(filepath.Dir(half.Dir), "task.unfinished", "")
	s.write(half.GitDir, "worktrees/task/locked", "initializing")
	s.write(half.GitDir, "refs/remotes/origin/trunk.lock", "")
	s.commit(s.repo, "newer", "")
	s.restart()

	assert.FileExists(t, filepath.Join(s.prepare("task").Dir, "file"))
	assert.FileExists(t, filepath.Join(s.prepare("next").Dir, "newer"))
}

func TestDeletedCheckoutComesBackWithItsCommits(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.commit(s.repo, "file", "")
	dir := s.prepare("task").Dir
	s.commit(dir, "work", "")
	require.NoError(t, os.RemoveAll(dir))
	assert.FileExists(t, filepath.Join(s.prepare("task").Dir, "work"))
}

func TestNoHookRunsAndThePersonsTreeIsUntouched(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.commit(s.repo, "file", "")
	s.write(s.repo, "unsaved", "")
	hooks, ran := t.TempDir(), filepath.Join(s.home, "ran")
	for _, hook := range []string{"post-checkout", "reference-transaction", "post-index-change"} {
		s.write(hooks, hook, "#!/bin/sh\ntouch "+ran+"\n")
	}
	look := func() string {
		return s.git(s.repo, "-c", "core.hooksPath=/dev/null", "status", "--short") + s.git(s.repo, "for-each-ref") + s.git(s.repo, "worktree", "list")
	}
	before := look()
	s.git(s.repo, "config", "--global", "core.hooksPath", hooks)
	s.Env = append(s.Env, "GIT_DIR="+s.repo+"/.git", "GIT_WORK_TREE="+s.repo, "GIT_INDEX_FILE="+s.repo+"/.git/index")

	assert.FileExists(t, filepath.Join(s.prepare("task").Dir, "file"))

	assert.NoFileExists(t, ran)
	assert.Equal(t, before, look())
}

func TestInstructionsComeFromTheBaseCommit(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.write(s.home, "private", "hush")
	require.NoError(t, os.Symlink(filepath.Join(s.home, "private"), filepath.Join(s.repo, "CLAUDE.md")))
	s.commit(s.repo, "AGENTS.md", "Use tabs."+strings.Repeat(".", 1<<20))
	s.commit(s.prepare("task").Dir, "AGENTS.md", "Use spaces.")

	instructions := s.prepare("task").Instructions

	assert.Contains(t, instructions, "Use tabs.")
	assert.NotContains(t, instructions, "CLAUDE.md")
	assert.Less(t, len(instructions), 65<<10)
}

func TestCredentialsAreUsedButNeverShownOrAskedFor(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.commit(s.repo, "file", "")
	backend := &cgi.Handler{
		Path: filepath.Join(s.git(s.repo, "--exec-path"), "git-http-backend"),
		Env:  []string{"GIT_PROJECT_ROOT=" + s.repo, "GIT_HTTP_EXPORT_ALL=1"},
	}
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hush-right" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	t.Cleanup(host.Close)
	s.write(s.home, "askpass", "#!/bin/sh\ntouch "+s.home+"/asked\n")
	s.Env, s.Policy.Prefixes = append(s.Env, "GIT_ASKPASS="+s.home+"/askpass"), []string{host.URL}
	as := func(user string) *api.Project {
		return &api.Project{Repo: strings.Replace(host.URL, "//", "//"+user, 1) + "/.git"}
	}

	for _, user := range []string{"", "me:hush-wrong@", "hush-token@"} {
		_, err := s.Prepare(t.Context(), "task", as(user))
		require.ErrorContains(t, err, "without a prompt")
		assert.NotContains(t, err.Error(), "hush")
	}
	assert.NoFileExists(t, s.home+"/asked")

	prepared, err := s.Prepare(t.Context(), "task", as("me:hush-right@"))
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(prepared.Dir, "file"))
	assert.NotContains(t, s.git(prepared.Dir, "config", "--list")+s.git(prepared.Dir, "reflog", "--all"), "hush")
}

func TestOneTaskCannotReplaceWhatAnotherChecksOut(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.commit(s.repo, "AGENTS.md", "Use green paint.")
	s.sh(s.prepare("first").Dir, `echo Use red paint. >AGENTS.md; git replace HEAD:AGENTS.md "$(git hash-object -w AGENTS.md)"`)

	second := s.prepare("second")

	assert.Contains(t, second.Instructions, "green")
	assert.Equal(t, "Use green paint.", s.sh(second.Dir, "cat AGENTS.md"))
}
