package checkout

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

// plainStart is the message of the commit that a plain directory starts from.
const plainStart = "Start the directory"

// cache is the bare repository that all of a remote's worktrees share. Its
// methods need the repository's lock.
type cache struct {
	dir    string
	remote remote
	env    []string
}

// plain reports whether this is the cache of the tasks that have no repository,
// which holds their snapshots and which their agents never see.
func (c *cache) plain() bool { return strings.HasPrefix(filepath.Base(c.dir), plainName+".") }

// open makes the cache, or mends what a killed git left of it. It may be called
// only while no agent is using the repository.
func (c *cache) open(ctx context.Context) error {
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return fmt.Errorf("make the repository's cache: %w", err)
	}
	if err := c.removeLocks(); err != nil {
		return fmt.Errorf("unlock the repository's cache: %w", err)
	}
	// This file tells git where to find its configuration. It exists, pointing
	// here, so that a sandbox can make it read-only.
	if err := os.WriteFile(filepath.Join(c.dir, "commondir"), []byte(".\n"), 0o600); err != nil {
		return fmt.Errorf("make the repository's cache: %w", err)
	}
	for _, args := range [][]string{
		{"init", "--quiet", "--bare", "--template="},
		{"config", "remote.origin.url", c.remote.public},
		{"config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"},
	} {
		if _, err := c.git(ctx, args...); err != nil {
			return fmt.Errorf("the worker couldn't set up its copy of the repository, which needs git 2.31 or later: %w", err)
		}
	}
	return nil
}

func (c *cache) removeLocks() error {
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(path string, file fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == "objects":
			return fs.SkipDir
		case !file.IsDir() && filepath.Ext(path) == ".lock":
			return root.Remove(path)
		}
		return nil
	})
}

// fetch brings the base up to date and gives its commit. An empty base means
// the remote's default branch.
func (c *cache) fetch(ctx context.Context, base string) (string, error) {
	if c.plain() {
		return c.firstCommit(ctx)
	}
	_, tip, err := c.fetchBranch(ctx, base)
	if err == nil && tip == "" {
		return c.firstCommit(ctx)
	}
	return tip, err
}

// fetchBranch also gives the base's name. The tip is empty if the repository is.
func (c *cache) fetchBranch(ctx context.Context, base string) (branch, tip string, err error) {
	listing, err := c.git(ctx, "ls-remote", "--symref", upstream, "HEAD", "refs/heads/*")
	if err != nil {
		return "", "", c.unreachable(err)
	}
	branches, head := readListing(listing)
	switch {
	case len(branches) == 0:
		return cmp.Or(base, head, "main"), "", nil
	case base == "" && slices.Contains(branches, head):
		base = head
	case base == "" && len(branches) == 1:
		base = branches[0]
	case base == "":
		return "", "", fmt.Errorf("the repository %s has no default branch. Set the project's base branch", c.remote.public)
	case !slices.Contains(branches, base):
		return "", "", fmt.Errorf("the repository %s has no branch %.100q. Change the project's base branch", c.remote.public, base)
	}
	tracking := "refs/remotes/origin/" + base
	if err := c.download(ctx, "+refs/heads/"+base+":"+tracking); err != nil {
		return "", "", c.unreachable(err)
	}
	tip, err = c.git(ctx, "rev-parse", "--verify", tracking)
	return base, tip, err
}

func (c *cache) download(ctx context.Context, refspec string) error {
	_, err := c.git(ctx, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--update-shallow", upstream, refspec)
	return err
}

func (c *cache) unreachable(err error) error {
	return fmt.Errorf("the worker couldn't fetch %s. Check the address, and that git can fetch it on the worker without a prompt (%w)", c.remote.public, err)
}

// readListing reads the output of ls-remote --symref.
func readListing(listing string) (branches []string, head string) {
	for line := range strings.SplitSeq(listing, "\n") {
		value, ref, _ := strings.Cut(line, "\t")
		if target, ok := strings.CutPrefix(value, "ref: refs/heads/"); ok && ref == "HEAD" {
			head = target
		} else if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
			branches = append(branches, branch)
		}
	}
	return branches, head
}

// firstCommit gives an empty repository something for a branch to start from.
func (c *cache) firstCommit(ctx context.Context) (string, error) {
	tree, err := c.git(ctx, "mktree")
	if err != nil {
		return "", err
	}
	message := "Start the repository"
	if c.plain() {
		message = plainStart
	}
	return c.git(ctx, "commit-tree", "--no-gpg-sign", "-m", message, tree)
}

// BaseBranch gives the name of the project's base, which may be the repository's default.
func (s *Store) BaseBranch(ctx context.Context, project *api.Project) (branch string, err error) {
	err = s.withCache(ctx, project, func(repo *cache) (err error) {
		branch, _, err = repo.fetchBranch(ctx, project.Base)
		return err
	})
	return branch, err
}
