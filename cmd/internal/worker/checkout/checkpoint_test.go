package checkout_test

import (
	"bytes"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/server/api"
)

// elsewhere is another worker's store, on the same repository.
func (s *scene) elsewhere() *scene {
	other := *s
	other.Store = &checkout.Store{Dir: s.t.TempDir(), Policy: s.Policy, Env: s.Env}
	return &other
}

func (s *scene) sh(dir, script string) string {
	s.t.Helper()
	cmd := exec.Command("sh", "-ec", `git() { command git -c user.name=Test -c user.email=test@example.com "$@"; }`+"\n"+script)
	cmd.Dir, cmd.Env = dir, s.Env
	output, err := cmd.CombinedOutput()
	require.NoError(s.t, err, string(output))
	return strings.TrimRight(string(output), "\n")
}

func (s *scene) save(from checkout.Checkout) (checkout.Snapshot, *bytes.Buffer) {
	s.t.Helper()
	var bundle bytes.Buffer
	snap, written, err := s.Save(s.t.Context(), from, "", &bundle, io.Discard, 1<<20)
	require.NoError(s.t, err)
	require.True(s.t, written)
	return snap, &bundle
}

func (s *scene) restore(bundle *bytes.Buffer) (kept string) {
	s.t.Helper()
	kept, err := s.Restore(s.t.Context(), "task", &api.Project{Repo: s.repo}, bundle)
	require.NoError(s.t, err)
	return kept
}

func TestCheckpointCarriesCommitsAsCommitsAndEditsAsEdits(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.sh(s.repo, `mkdir linked; for f in edited deleted folded linked/file; do echo old >$f; done; echo '*.log' >.gitignore; git add .; git commit -m Start`)
	s.sh(s.home, `mkdir -p .config/git; echo .env >.config/git/ignore`)
	first := s.prepare("task")
	s.sh(first.Dir, `
		echo '* filter=trap' >.gitattributes; git add .; git commit -m Committed
		echo new >edited; rm -r deleted folded linked; mkdir folded; echo new >folded/in; ln -s folded linked
		echo new >staged; git add staged; echo new >'odd name'; chmod +x 'odd name'
		echo no >build.log; echo no >.env; : >.bashrc; git init -q inner`)
	status := s.sh(first.Dir, "git status --short")
	trap := "touch " + filepath.Join(s.home, "sprung") + "; cat"
	s.git(first.Dir, "config", "filter.trap.clean", trap)
	s.git(first.Dir, "config", "--global", "filter.trap.clean", trap)

	snap, bundle := s.save(first)

	_, written, err := s.Save(t.Context(), first, snap.Commit, &bytes.Buffer{}, io.Discard, 1<<20)
	require.NoError(t, err)
	assert.False(t, written, "nothing has changed")
	assert.NoFileExists(t, filepath.Join(s.home, "sprung"))
	assert.Equal(t, status, s.sh(first.Dir, "git status --short"))
	assert.Equal(t, []string{"inner/"}, snap.LeftOut)
	s.write(s.home, "bundle", bundle.String())
	s.git(s.repo, "fetch", filepath.Join(s.home, "bundle"), "checkpoint")
	assert.Equal(t, snap.Commit, s.git(s.repo, "rev-parse", "FETCH_HEAD"), "plain git reads it")

	s.commit(s.repo, "later", "")
	other := s.elsewhere()
	second := other.prepare("task")
	assert.Empty(t, other.restore(bundle))

	assert.Equal(t, "Committed\nStart", s.git(second.Dir, "log", "--format=%s"))
	assert.Equal(t, " D deleted\n M edited\n D folded\n D linked/file\n?? folded/in\n?? linked\n?? \"odd name\"\n?? staged",
		s.sh(second.Dir, "git status --short --ignored -uall"))
	again, _ := other.save(second)
	snap.LeftOut = nil
	assert.Equal(t, snap, again)
}

func TestOlderCheckoutIsUpdatedAndItsWorkKept(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.commit(s.repo, ".gitignore", "deps")
	other := s.elsewhere()
	older, newer := s.prepare("task"), other.prepare("task")
	s.sh(older.Dir, "echo mine >committed; git add .; git commit -m Mine; git switch -c aside HEAD~; echo mine >draft; echo mine >both; touch deps")
	s.sh(newer.Dir, "echo theirs >both")

	_, bundle := other.save(newer)
	kept := s.restore(bundle)

	assert.Equal(t, "## intray/task\n?? both\n!! deps\ntheirs", s.sh(older.Dir, "git status --short --branch --ignored; cat both"))
	assert.Equal(t, "mine", s.git(older.GitDir, "show", kept+":draft"))
	assert.Contains(t, s.git(older.GitDir, "log", "--format=%s", "--glob=refs/intray/kept"), "Mine")
}

func TestPlainDirectoriesAndEmptyRepositoriesHaveCheckpoints(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	for _, project := range []*api.Project{nil, {Repo: s.repo}} {
		other := s.elsewhere()
		first, err := s.Prepare(t.Context(), "task", project)
		require.NoError(t, err)
		s.write(first.Dir, "notes", "Sand first.")
		_, bundle := s.save(first)
		second, err := other.Prepare(t.Context(), "task", project)
		require.NoError(t, err)

		_, err = other.Restore(t.Context(), "task", project, bundle)

		require.NoError(t, err)
		assert.Equal(t, "Sand first.", s.sh(second.Dir, "cat notes"))
	}
}

func TestBadCheckpointsChangeNothing(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.commit(s.repo, "file", "")
	mine := s.prepare("task")
	s.write(mine.Dir, "draft", "")
	base := s.git(s.repo, "rev-parse", "HEAD")
	// made bundles a commit of the tree that a script leaves in $tree.
	made := func(script string) string {
		s.sh(s.repo, `blob=$(echo text | git hash-object -w --stdin); tree=$(printf "100644 blob $blob\tconfig" | git mktree)
			`+script+`
			commit=$(git commit-tree -p HEAD -m Bad $tree)
			printf "# v2 git bundle\n-%s\n%s refs/heads/commits\n$commit refs/heads/checkpoint\n\n" $(git rev-parse HEAD HEAD) >../bundle
			printf "$commit\n^HEAD\n" | git pack-objects -q --revs --stdout >>../bundle`)
		bundle, err := os.ReadFile(filepath.Join(s.repo, "../bundle"))
		require.NoError(t, err)
		return string(bundle)
	}
	refused := func(bundle string) {
		t.Helper()
		_, err := s.Restore(t.Context(), "task", &api.Project{Repo: s.repo}, strings.NewReader(bundle))
		assert.ErrorIs(t, err, checkout.ErrUnusable)
		assert.Equal(t, "?? draft", s.git(mine.Dir, "status", "--short"))
	}

	sound := made(":")
	refused(sound[:len(sound)-30])
	refused("not a bundle")
	plain, err := s.Prepare(t.Context(), "task", nil)
	require.NoError(t, err)
	s.write(plain.Dir, "notes", "")
	_, fromPlain := s.save(plain)
	refused(fromPlain.String())
	refused(strings.ReplaceAll(sound, base, strings.Repeat("1", 40)))
	refused(made(`tree=$(printf "040000 tree $tree\t.git" | git mktree)`))
	refused(made(`tree=$(printf "040000 tree $tree\t.." | git mktree)`))
	refused(made(`for i in $(seq 20); do tree=$(printf "040000 tree $tree\t%s\n" a b | git mktree); done`))
	assert.NotEmpty(t, s.restore(bytes.NewBufferString(sound)))
}

func TestWorkPastTheLimitIsRefusedAndStays(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	mine := s.prepare("task")
	noise := make([]byte, 2<<20)
	_, _ = rand.Read(noise)
	s.write(mine.Dir, "noise", string(noise))

	_, _, err := s.Save(t.Context(), mine, "", &bytes.Buffer{}, io.Discard, 1<<20)

	assert.ErrorIs(t, err, checkout.ErrTooLarge)
	assert.FileExists(t, filepath.Join(mine.Dir, "noise"))
}

func TestCopiedFileCannotLeaveThroughAnOpenMerge(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.commit(s.repo, "file", "")
	mine := s.prepare("task")
	s.write(s.home, ".env", "secret")
	require.NoError(t, s.Furnish(t.Context(), mine, s.home, []string{".env"}))
	s.sh(mine.Dir, "git switch -c side; git add -f .env; git commit -m Side; git switch -; git merge --no-ff --no-commit side")

	_, _, err := s.Save(t.Context(), mine, "", io.Discard, io.Discard, 1<<20)

	assert.ErrorContains(t, err, "must not leave")
}

func TestShelvedWorkIsRecoverable(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.commit(s.repo, "file", "")
	mine, nested := s.prepare("task"), s.prepare("nested")
	s.commit(mine.Dir, "unpushed", "committed")
	s.write(mine.Dir, "untracked", "drafted")
	s.sh(mine.Dir, "mkdir -p locked/empty; chmod a-w locked")
	s.git(nested.Dir, "init", "inner")

	ref, err := s.Shelve(t.Context(), mine.Dir)
	require.NoError(t, err)
	_, err = s.Shelve(t.Context(), nested.Dir)

	assert.ErrorContains(t, err, "inner")
	assert.DirExists(t, nested.Dir)
	assert.NoDirExists(t, mine.Dir)
	assert.Equal(t, "committeddrafted", s.git(mine.GitDir, "show", "intray/task:unpushed", ref+":untracked"))
	assert.Equal(t, "?? untracked", s.git(s.prepare("task").Dir, "status", "--short"))
	assert.Equal(t, "Write unpushed", s.git(mine.Dir, "log", "-1", "--format=%s"))
}
