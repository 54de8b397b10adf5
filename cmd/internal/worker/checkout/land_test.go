package checkout_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/server/api"
)

func (s *scene) diff(of checkout.Checkout) string {
	s.t.Helper()
	var diff bytes.Buffer
	_, _, err := s.Save(s.t.Context(), of, "", io.Discard, &diff, 1<<20)
	require.NoError(s.t, err)
	return diff.String()
}

// combine takes a checkout's work as far as the push, on a store of its own.
func (s *scene) combine(from checkout.Checkout) (*checkout.Landing, checkout.Merge, error) {
	s.t.Helper()
	snap, bundle := s.save(from)
	landing := &checkout.Landing{Store: s.elsewhere().Store, Project: &api.Project{Repo: s.repo}, Task: "task", Commit: snap.Commit}
	merge, _, err := landing.Landed(s.t.Context())
	require.NoError(s.t, err)
	if err = landing.Receive(s.t.Context(), bundle); err == nil {
		merge, err = landing.Combine(s.t.Context(), merge, checkout.Signature{}, "Merge")
	}
	return landing, merge, err
}

func TestWhatADiffDoesNotShowCannotLand(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.commit(s.repo, "lock", "open\n")
	reverting, hiding := s.prepare("task"), s.prepare("hiding")
	s.commit(s.repo, "lock", "shut\n")
	s.prepare("fetching")

	s.sh(reverting.Dir, `git merge -q origin/trunk; echo open >lock; echo '* -diff' >.gitattributes; echo green >paint`)
	assert.Contains(t, s.diff(reverting), "+green")
	assert.NotContains(t, s.diff(reverting), "shut")
	_, _, err := s.combine(reverting)
	assert.ErrorIs(t, err, checkout.ErrMisleading)
	_, err = s.CatchUp(t.Context(), "task", &api.Project{Repo: s.repo}, nil)
	require.NoError(t, err)
	assert.Contains(t, s.diff(reverting), "-shut")

	s.sh(hiding.Dir, `touch trap; git add .; git commit -qm Trap; git update-ref refs/intray/base/hiding HEAD; touch paint`)
	_, _, err = s.combine(hiding)
	assert.ErrorIs(t, err, checkout.ErrUnusable)
}

func TestOpenMergeSurvivesAMoveAndMayBeGivenUp(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.commit(s.repo, "paint", "white\n")
	first := s.prepare("task")
	s.write(first.Dir, "paint", "green\n")
	s.commit(s.repo, "paint", "red\n")
	s.commit(s.repo, "gate", "")
	conflicts, err := s.CatchUp(t.Context(), "task", &api.Project{Repo: s.repo}, nil)
	require.NoError(t, err)
	assert.Equal(t, []string{"paint"}, conflicts)

	other := s.elsewhere()
	second := other.prepare("task")
	_, bundle := s.save(first)
	other.restore(bundle)
	s.sh(second.Dir, `grep -q '<<<<<<<' paint; echo brown >paint`)
	assert.Regexp(t, `^diff --git a/paint[^@]*@@ -1 \+1 @@\n-red\n\+brown\n$`, other.diff(second))
	landing, merge, err := other.combine(second)
	require.NoError(t, err)
	assert.Equal(t, landing.Commit, merge.Result)

	s.sh(first.Dir, "git merge --abort")
	assert.Regexp(t, `^diff --git a/paint[^@]*@@ -1 \+1 @@\n-white\n\+green\n$`, s.diff(first))
}

func TestConflictsFollowEachOtherWithNoCommitBetween(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.commit(s.repo, "paint", "white\n")
	task := s.prepare("task")
	s.write(task.Dir, "paint", "green\n")
	for _, theirs := range []string{"red", "blue"} {
		s.commit(s.repo, "paint", theirs+"\n")
		conflicts, err := s.CatchUp(t.Context(), "task", &api.Project{Repo: s.repo}, nil)
		require.NoError(t, err)
		require.Equal(t, []string{"paint"}, conflicts, theirs)
		s.write(task.Dir, "paint", "green and "+theirs+"\n")
	}

	assert.Contains(t, s.diff(task), "\n-blue\n+green and blue\n")
	landing, merge, err := s.combine(task)
	require.NoError(t, err)
	assert.Equal(t, landing.Commit, merge.Result)
}

func TestTasksLandInAnEmptyRepository(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.repo = t.TempDir()
	s.git(s.repo, "init", "--bare", "--initial-branch=main")
	for name, task := range map[string]checkout.Checkout{"door": s.prepare("door"), "gate": s.prepare("gate")} {
		s.write(task.Dir, name, name)
		landing, merge, err := s.combine(task)
		require.NoError(t, err)
		require.NoError(t, landing.Store.Push(t.Context(), landing.Project, merge.Result, merge.Branch))
	}
	assert.Equal(t, "door\ngate", s.git(s.repo, "ls-tree", "--name-only", "main"))
}
