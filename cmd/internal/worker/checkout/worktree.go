package checkout

import (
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

// worktree gives the task's checkout in dir, as it was left or else new.
func (c *cache) worktree(ctx context.Context, dir, task, base string) (Checkout, error) {
	checkout := Checkout{Dir: dir, Branch: "intray/" + task, GitDir: c.dir}
	baseRef := "refs/intray/base/" + task

	// The flag stands while the worktree is being made. Only a directory that has
	// one is ever removed, so nothing that an agent has worked in can be.
	unfinished := dir + ".unfinished"
	if exists(unfinished) || !exists(dir) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(dir), 0o700), os.WriteFile(unfinished, nil, 0o600), os.RemoveAll(dir)); err != nil {
			return checkout, fmt.Errorf("make room for the checkout: %w", err)
		}
		if err := c.add(ctx, checkout, base, baseRef); err != nil {
			return checkout, err
		}
		if err := os.Remove(unfinished); err != nil {
			return checkout, fmt.Errorf("finish the checkout: %w", err)
		}
	}
	var err error
	if checkout.Instructions, err = c.instructions(ctx, baseRef); err != nil {
		return checkout, fmt.Errorf("the checkout %s has lost its repository. Move it away to start afresh (%w)", dir, err)
	}
	return checkout, nil
}

// add makes the worktree. A branch that has outlived its directory is kept.
func (c *cache) add(ctx context.Context, checkout Checkout, base, baseRef string) error {
	branchRef := "refs/heads/" + checkout.Branch
	existing, err := c.git(ctx, "for-each-ref", branchRef)
	if err != nil {
		return err
	}
	if existing == "" {
		commit, err := c.fetch(ctx, base)
		if err != nil {
			return err
		}
		for _, ref := range []string{baseRef, branchRef} {
			if _, err := c.git(ctx, "update-ref", ref, commit); err != nil {
				return err
			}
		}
	}
	// Git's record of an earlier try would make it refuse both path and branch.
	if err := os.RemoveAll(filepath.Join(c.dir, "worktrees", filepath.Base(checkout.Dir))); err != nil {
		return fmt.Errorf("forget the earlier checkout: %w", err)
	}
	_, err = c.git(ctx, "worktree", "add", "--quiet", checkout.Dir, checkout.Branch)
	return err
}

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
