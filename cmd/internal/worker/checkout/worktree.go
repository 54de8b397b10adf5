package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/intray/intray/server/api"
)

// maxInstructions bounds each file of instructions.
const maxInstructions = 64 << 10

// Branch names a task's branch.
func Branch(task string) string { return "intray/" + task }

// place is where one task's work is: a directory, and refs in a cache.
type place struct {
	*cache

	task string
	work string // the directory
}

func (p place) branch() string    { return Branch(p.task) }
func (p place) branchRef() string { return "refs/heads/" + p.branch() }
func (p place) baseRef() string   { return "refs/intray/base/" + p.task }

// admin is git's folder for the worktree, within the cache.
func (p place) admin() string { return "worktrees/" + p.task }

// unfinished is a flag that stands while the directory is being made or removed,
// when it holds nothing that isn't elsewhere too.
func (p place) unfinished() string { return p.work + ".unfinished" }

// prepare gives the task's checkout, as it was left or else new.
func (p place) prepare(ctx context.Context, project *api.Project) (Checkout, error) {
	if exists(p.unfinished()) || !exists(p.work) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(p.work), 0o700), os.WriteFile(p.unfinished(), nil, 0o600), removeTree(p.work), p.needSetUp()); err != nil {
			return Checkout{}, fmt.Errorf("make room for the checkout: %w", err)
		}
		if err := p.add(ctx, cmp.Or(project, &api.Project{}).Base); err != nil {
			return Checkout{}, err
		}
		if err := p.unshelve(ctx); err != nil {
			return Checkout{}, err
		}
		if err := errors.Join(os.Remove(p.unfinished()), os.RemoveAll(p.shelf())); err != nil {
			return Checkout{}, fmt.Errorf("finish the checkout: %w", err)
		}
	}
	if p.plain() {
		return Checkout{Dir: p.work}, nil
	}
	instructions, err := p.instructions(ctx, p.baseRef())
	if err != nil {
		return Checkout{}, fmt.Errorf("the checkout %s has lost its repository. Move it away to start afresh (%w)", p.work, err)
	}
	return Checkout{Dir: p.work, Branch: p.branch(), GitDir: p.dir, Instructions: instructions}, nil
}

// add makes the directory. A branch that has outlived its directory is kept.
func (p place) add(ctx context.Context, base string) error {
	existing, err := p.git(ctx, "for-each-ref", p.branchRef())
	if err != nil {
		return err
	}
	if existing == "" {
		commit, err := p.fetch(ctx, base)
		if err != nil {
			return err
		}
		if err := p.setBase(ctx, commit); err != nil {
			return err
		}
		if _, err := p.git(ctx, "update-ref", p.branchRef(), commit); err != nil {
			return err
		}
	}
	if p.plain() {
		return os.Mkdir(p.work, 0o700)
	}
	// Git's record of an earlier try would make it refuse both path and branch.
	if err := os.RemoveAll(filepath.Join(p.dir, p.admin())); err != nil {
		return fmt.Errorf("forget the earlier checkout: %w", err)
	}
	_, err = p.git(ctx, "worktree", "add", "--quiet", p.work, p.branch())
	return err
}

// setBase takes a commit that has just been fetched.
func (p place) setBase(ctx context.Context, tip string) error {
	_, err := p.git(ctx, "update-ref", p.baseRef(), tip)
	return errors.Join(err, editNotes(p.work, func(n *notes) { n.Fetched = tip }))
}

func (p place) needSetUp() error { return Checkout{Dir: p.work}.MarkSetUp("") }

// instructions reads the repository's notes for agents from the base commit,
// where no agent has edited them and a symbolic link leads nowhere.
func (c *cache) instructions(ctx context.Context, commit string) (string, error) {
	listing, err := c.git(ctx, "ls-tree", commit, "--", "AGENTS.md", "CLAUDE.md")
	if err != nil {
		return "", err
	}
	var text strings.Builder
	var last string
	for line := range strings.SplitSeq(listing, "\n") {
		fields := strings.Fields(line) // mode, type, object, name
		if len(fields) != 4 || !strings.HasPrefix(fields[0], "100") || fields[2] == last {
			continue
		}
		last = fields[2]
		content, err := c.git(ctx, "cat-file", "blob", last)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&text, "# The repository's %s\n\n%s\n\n", fields[3], api.Clip(content, maxInstructions))
	}
	return text.String(), nil
}

// exists reports whether anything is at path.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
