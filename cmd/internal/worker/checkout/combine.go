package checkout

import (
	"context"
	"fmt"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

// holds reports whether commit is in the history of tip.
func (g gitCall) holds(ctx context.Context, tip, commit string) bool {
	_, err := g.run(ctx, "merge-base", "--is-ancestor", commit, tip)
	return err == nil
}

// combine merges two commits into a tree, which has markers in the files that conflict.
func (b *bench) combine(ctx context.Context, task, base string) (tree string, conflicts []string, err error) {
	// The names label the markers.
	if _, err := b.bare().reading(strings.NewReader("update refs/heads/task "+task+"\nupdate refs/heads/base "+base+"\n")).run(ctx, "update-ref", "--stdin"); err != nil {
		return "", nil, err
	}
	output := &process.Head{Limit: maxGitOutput}
	_, err = b.bare().writing(output).run(ctx, "merge-tree", "--write-tree", "--allow-unrelated-histories", "--name-only", "--no-messages", "-z", "task", "base")
	fields := names(output.String())
	switch {
	case len(fields) == 0:
		return "", nil, fmt.Errorf("the worker couldn't merge, which needs git 2.38 or later (%w)", err)
	case err != nil && len(fields) == 1:
		return fields[0], []string{"a renamed directory"}, nil // the one kind of conflict that names no file
	}
	return fields[0], fields[1:], nil
}

// withBench calls use with the project's cache locked and a lasting bench on the task's directory.
func (s *Store) withBench(ctx context.Context, task string, project *api.Project, use func(*bench) error) error {
	return s.withCache(ctx, project, func(repo *cache) error { return s.place(repo, task).withBench(ctx, use) })
}

func (p place) withBench(ctx context.Context, use func(*bench) error) error {
	b, err := p.openBench(ctx, true)
	if err != nil {
		return err
	}
	defer b.close()
	return use(b)
}

// commit makes a commit in the task's name, with the date of its first parent,
// so that the same content always makes the same commit.
func (b *bench) commit(ctx context.Context, tree, subject string, parents ...string) (string, error) {
	date, err := b.run(ctx, "log", "-1", "--format=@%ct +0000", parents[0])
	if err != nil {
		return "", err
	}
	return b.with("GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date).commitTree(ctx, b.notes.Signature, tree, subject, parents...)
}

func (g gitCall) commitTree(ctx context.Context, by Signature, tree, subject string, parents ...string) (string, error) {
	args := []string{"commit-tree", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return g.with(by.Env()...).reading(strings.NewReader(by.message(subject))).run(ctx, args...)
}
