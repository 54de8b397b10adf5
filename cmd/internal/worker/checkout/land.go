package checkout

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/intray/intray/server/api"
)

// ErrMisleading means that a merge would change more than its review showed.
var ErrMisleading = errors.New("the reviewed diff was made against another state of the base branch, and doesn't show all that a merge would change")

// ConflictError names the files in which a task and its base disagree.
type ConflictError struct{ Files []string }

func (e *ConflictError) Error() string {
	return fmt.Sprintf("the work conflicts with the base branch in %.2000s", strings.Join(e.Files, ", "))
}

// Landing takes a reviewed commit to a project's repository. Its store must be
// one that no agent works in, since an agent can write to its cache.
type Landing struct {
	Store   *Store
	Project *api.Project
	Task    string
	Commit  string

	base string // of the review
}

// Merge is what the base branch would become.
type Merge struct {
	Branch string
	Tip    string // where the branch is; empty if the repository is
	Result string // the same as Tip if it holds the commit already
}

// with calls use in an empty directory of the task's.
func (l *Landing) with(ctx context.Context, use func(*bench) error) error {
	return l.Store.withCache(ctx, l.Project, func(repo *cache) error {
		p := l.Store.place(repo, l.Task)
		if err := errors.Join(removeTree(p.work), os.MkdirAll(p.work, 0o700)); err != nil {
			return fmt.Errorf("make room for the merge: %w", err)
		}
		defer os.Remove(p.work)
		return p.withBench(ctx, use)
	})
}

// Landed fetches the base branch, and reports whether it holds the commit.
func (l *Landing) Landed(ctx context.Context) (merge Merge, landed bool, err error) {
	if !isCommitID.MatchString(l.Commit) {
		return merge, false, fmt.Errorf("%w: %.50q is not a commit", ErrUnusable, l.Commit)
	}
	err = l.Store.withCache(ctx, l.Project, func(repo *cache) (err error) {
		if !repo.plain() {
			merge.Branch, merge.Tip, err = repo.fetchBranch(ctx, l.Project.Base)
		}
		merge.Result, landed = merge.Tip, err == nil && merge.Tip != "" && repo.call().holds(ctx, merge.Tip, l.Commit)
		return err
	})
	return merge, landed, err
}

// Receive takes in the untrusted bundle that holds the commit. It follows Landed.
func (l *Landing) Receive(ctx context.Context, bundle io.Reader) error {
	objects := bufio.NewReader(bundle)
	snap, err := readHeader(objects)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnusable, err)
	}
	l.base = snap.Base
	return l.with(ctx, func(b *bench) error {
		if err := b.admit(ctx, snap, objects); err != nil {
			return cmp.Or(context.Cause(ctx), fmt.Errorf("%w: %w", ErrUnusable, err))
		}
		if snap.Commit != l.Commit {
			return fmt.Errorf("%w: the task's work has changed since the review", ErrUnusable)
		}
		return nil
	})
}

// Combine works out the result on the tip that Landed found: the commit itself
// if it builds on that, or else a merge commit.
func (l *Landing) Combine(ctx context.Context, merge Merge, by Signature, subject string) (Merge, error) {
	merge.Result = l.Commit
	err := l.with(ctx, func(b *bench) error {
		if merge.Tip == "" {
			return nil
		}
		tree, conflicts, err := b.combine(ctx, l.Commit, merge.Tip)
		if len(conflicts) > 0 {
			return &ConflictError{conflicts}
		}
		if err == nil {
			err = l.asReviewed(ctx, b, merge.Tip, tree)
		}
		if err == nil && !b.holds(ctx, l.Commit, merge.Tip) {
			merge.Result, err = b.commitTree(ctx, by, tree, subject, merge.Tip, l.Commit)
		}
		return err
	})
	return merge, err
}

// asReviewed checks that the merged tree is the tip with the reviewed diff
// applied. An agent can choose the base of its diff, and so hide a change.
func (l *Landing) asReviewed(ctx context.Context, b *bench, tip, tree string) error {
	if shared, _ := b.run(ctx, "merge-base", "--all", tip, l.Commit); shared == l.base { // it fails if there is none
		return nil
	}
	task, taskErr := b.commitTree(ctx, Signature{}, l.Commit+"^{tree}", "task", l.base)
	base, baseErr := b.commitTree(ctx, Signature{}, tip+"^{tree}", "base", l.base)
	if err := cmp.Or(taskErr, baseErr); err != nil {
		return err
	}
	shown, _, err := b.combine(ctx, task, base)
	if err == nil && shown != tree {
		return ErrMisleading
	}
	return err
}

// Stage checks the result out, for the project's check. Clear removes it.
func (l *Landing) Stage(ctx context.Context, merge Merge) (staged Checkout, err error) {
	err = l.Store.withCache(ctx, l.Project, func(repo *cache) error {
		p := l.Store.place(repo, l.Task)
		staged = Checkout{Dir: p.work, GitDir: p.dir}
		if err := p.clear(); err != nil {
			return err
		}
		if _, err := p.git(ctx, "update-ref", p.baseRef(), cmp.Or(merge.Tip, merge.Result)); err != nil {
			return err
		}
		_, err := p.git(ctx, "worktree", "add", "--quiet", "--detach", p.work, merge.Result)
		return err
	})
	return staged, err
}

// Clear removes what Stage made.
func (s *Store) Clear(staged Checkout) error { return s.placeAt(staged.Dir).clear() }

// ClearAll removes what a killed worker had staged.
func (s *Store) ClearAll() error { return removeTree(filepath.Join(s.Dir, "checkouts")) }

func (p place) clear() error {
	return errors.Join(removeTree(p.work), os.RemoveAll(p.work+".notes"), os.RemoveAll(filepath.Join(p.dir, p.admin())))
}
