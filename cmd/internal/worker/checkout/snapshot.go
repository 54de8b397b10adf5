package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxChange bounds the files that a snapshot reads or a restore writes beyond
// the base, before compression. A file counts as at least a block.
const (
	maxChange = 1 << 30
	block     = 4 << 10
)

const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

// ErrTooLarge means that the work is more than a checkpoint can hold.
var ErrTooLarge = errors.New("the work is too large for a checkpoint")

// Snapshot names the state of a checkout by three commits. The same state
// always has the same ones.
type Snapshot struct {
	Base   string // the last that it shares with the base branch
	Head   string // the agent's last commit
	Commit string // Head with the uncommitted edits on top, or Head itself if there are none
	Alone  bool   // the base is an empty first commit, which no other worker can fetch
	Same   bool   // its files are the base's, whatever commits lie between

	// LeftOut names the repositories within the checkout, which a snapshot can't hold.
	LeftOut []string
}

// snapshot leaves the bench's index at the snapshot's tree.
func (b *bench) snapshot(ctx context.Context) (Snapshot, error) {
	snap, err := b.place.ends(ctx)
	if err != nil {
		return snap, err
	}
	changed, err := b.changes(ctx, &snap)
	if err != nil {
		return snap, err
	}
	// Not git add, which would run git inside each submodule, with its configuration.
	if _, err := b.reading(strings.NewReader(changed)).run(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return snap, err
	}
	if err := b.dropPrivate(ctx, snap); err != nil {
		return snap, err
	}
	if snap.Commit, err = b.commitIndex(ctx, snap.Head); err != nil {
		return snap, err
	}
	// The agent may have given up a merge of the base, or gone back behind it.
	if shared, err := b.run(ctx, "merge-base", snap.Base, snap.Commit); err == nil {
		snap.Base = shared
	}
	_, differs := b.run(ctx, "diff-tree", "--quiet", snap.Base, snap.Commit)
	snap.Same = differs == nil
	base, err := b.run(ctx, "rev-list", "-1", "--format=%T%P", snap.Base)
	snap.Alone = strings.HasSuffix(base, "\n"+emptyTree)
	return snap, err
}

// commitIndex commits what is uncommitted, which also ends an open merge.
func (b *bench) commitIndex(ctx context.Context, head string) (string, error) {
	tree, treeErr := b.run(ctx, "write-tree")
	headTree, headErr := b.run(ctx, "rev-parse", head+"^{tree}")
	parents := []string{head}
	if other := b.merging(); other != "" {
		parents = append(parents, other)
	}
	if err := cmp.Or(treeErr, headErr); err != nil || tree == headTree && len(parents) == 1 {
		return head, err
	}
	return b.commit(ctx, tree, cmp.Or(b.notes.Subject, "Add uncommitted edits"), parents...)
}

// merging gives the other side of the checkout's open merge, if it has one.
func (b *bench) merging() string {
	if text, _ := b.place.read(b.place.admin() + "/MERGE_HEAD"); isCommitID.MatchString(text) {
		return strings.TrimSpace(text)
	}
	return ""
}

// ends finds the base and the head, on whichever branch the agent now is.
func (p place) ends(ctx context.Context) (snap Snapshot, err error) {
	if snap.Base, err = p.commit(ctx, p.baseRef()); err != nil {
		return snap, err
	}
	if snap.Head, err = p.commit(ctx, p.admin()+"/HEAD"); err != nil {
		snap.Head, err = p.commit(ctx, p.branchRef())
	}
	return snap, err
}

func (c *cache) commit(ctx context.Context, name string) (string, error) {
	return c.git(ctx, "rev-parse", "--verify", "--quiet", name+"^{commit}")
}

// changes fills the index, and lists the paths that differ from it, each ended by a NUL.
func (b *bench) changes(ctx context.Context, snap *Snapshot) (string, error) {
	// A copy of the agent's index saves reading the files that haven't changed.
	borrowed := b.borrow(b.place.admin()+"/index", "index")
	modified, err := b.run(ctx, "ls-files", "-z", "--modified")
	if !borrowed || err != nil {
		_ = os.Remove(filepath.Join(b.home, "index")) // there may be none
		if _, err = b.run(ctx, "read-tree", snap.Head); err == nil {
			modified, err = b.run(ctx, "ls-files", "-z", "--modified")
		}
	}
	unmerged, unmergedErr := b.run(ctx, "ls-files", "-z", "--unmerged")
	untracked, untrackedErr := b.run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err := cmp.Or(err, unmergedErr, untrackedErr); err != nil {
		return "", err
	}
	if len(modified)+len(untracked) >= maxGitOutput {
		return "", ErrTooLarge
	}

	paths := names(modified)
	for _, entry := range names(unmerged) {
		_, path, _ := strings.Cut(entry, "\t")
		paths = append(paths, path)
	}
	if paths, err = b.dropReplaced(ctx, paths); err != nil {
		return "", err
	}
	for _, path := range names(untracked) {
		if strings.HasSuffix(path, "/") {
			snap.LeftOut = append(snap.LeftOut, path)
		} else if !b.isPlaceholder(path) {
			paths = append(paths, path)
		}
	}
	if b.place.plain() && exists(filepath.Join(b.dir, ".git")) {
		snap.LeftOut = append(snap.LeftOut, ".git/")
	}

	var list strings.Builder
	var size int64
	for _, path := range paths {
		if info, err := os.Lstat(filepath.Join(b.dir, path)); err == nil {
			size += max(info.Size(), block)
		}
		list.WriteString(path + "\x00")
	}
	if size > maxChange {
		return "", fmt.Errorf("%w: its new and changed files pass %d GiB", ErrTooLarge, maxChange>>30)
	}
	return list.String(), nil
}

// dropReplaced takes out of the index the paths that are no longer files, or
// that lie beyond what is now a link, since git refuses to update those. It gives the rest.
func (b *bench) dropReplaced(ctx context.Context, paths []string) ([]string, error) {
	var gone strings.Builder
	paths = slices.DeleteFunc(paths, func(path string) bool {
		full := filepath.Join(b.dir, path)
		info, err := os.Lstat(full)
		stands := err == nil && !b.beyondLink(path) &&
			(info.Mode().IsRegular() || info.Mode().Type() == fs.ModeSymlink || exists(filepath.Join(full, ".git")))
		if !stands {
			gone.WriteString(path + "\x00")
		}
		return !stands
	})
	_, err := b.reading(strings.NewReader(gone.String())).run(ctx, "update-index", "--force-remove", "-z", "--stdin")
	return paths, err
}

func (b *bench) beyondLink(path string) bool {
	parent, _ := filepath.EvalSymlinks(filepath.Join(b.dir, filepath.Dir(path)))
	root, _ := filepath.EvalSymlinks(b.dir)
	return parent != filepath.Join(root, filepath.Dir(path))
}

// isPlaceholder knows the empty files that a sandbox mounts over, to keep
// commands from making settings of those names.
func (b *bench) isPlaceholder(path string) bool {
	top, _, _ := strings.Cut(path, "/")
	info, err := os.Lstat(filepath.Join(b.dir, path))
	return err == nil && info.Size() == 0 && (info.Mode().Perm()&0o200 == 0 || slices.Contains([]string{
		".agents", ".aws", ".bash_profile", ".bashrc", ".claude", ".codex", ".gitconfig", ".gitmodules",
		".idea", ".mcp.json", ".profile", ".ripgreprc", ".vscode", ".zprofile", ".zshrc",
	}, top))
}

func names(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}
