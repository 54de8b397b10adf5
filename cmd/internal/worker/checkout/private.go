package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Furnish copies the named files from a folder into the checkout. From then on
// no checkpoint holds them, whether or not the repository ignores them.
func (s *Store) Furnish(ctx context.Context, checkout Checkout, folder string, names []string) error {
	p := s.placeAt(checkout.Dir)
	for _, name := range names {
		if !filepath.IsLocal(name) || slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git") {
			return fmt.Errorf("%q is not a path within a checkout. Mend the project's list of files", name)
		}
		name = filepath.Clean(name)
		if tracked, err := p.git(ctx, "ls-tree", p.baseRef(), "--", name); err != nil || tracked != "" {
			return cmp.Or(err, fmt.Errorf("%s is part of the repository, so the worker won't replace it. Take it off the project's list of files", name))
		}
		content, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return fmt.Errorf("the project needs the file %s. Put it in %s on the worker (%w)", name, folder, err)
		}
		if err := p.putPrivate(name, content); err != nil {
			return fmt.Errorf("copy %s into the checkout: %w", name, err)
		}
	}
	return nil
}

// KeepOut leaves the named files out of every checkpoint, whoever puts them in the checkout.
func (s *Store) KeepOut(checkout Checkout, names []string) (err error) {
	for _, name := range names {
		if filepath.IsLocal(name) { // no checkpoint could hold any other
			err = errors.Join(err, s.placeAt(checkout.Dir).keepOut(filepath.Clean(name)))
		}
	}
	return err
}

func (p place) keepOut(name string) error {
	err := editNotes(p.work, func(n *notes) { n.Private = slices.Compact(slices.Sorted(slices.Values(append(n.Private, name)))) })
	return errors.Join(err, p.ignore(name))
}

// putPrivate follows no link, which would give the content a name that is uploaded.
func (p place) putPrivate(name string, content []byte) error {
	if err := p.keepOut(name); err != nil {
		return err
	}
	root, err := os.OpenRoot(p.work)
	if err != nil {
		return err
	}
	defer root.Close()
	for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) {
		if info, err := root.Lstat(dir); err == nil && !info.IsDir() {
			return fmt.Errorf("%s is not a directory", dir)
		}
	}
	if err := errors.Join(root.MkdirAll(filepath.Dir(name), 0o700), root.RemoveAll(name)); err != nil {
		return err
	}
	return root.WriteFile(name, content, 0o600)
}

// ignore keeps an agent's git add away from a file.
func (c *cache) ignore(name string) error {
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	line := "\n/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name) + "\n"
	patterns, _ := c.read("info/exclude")
	if strings.Contains(patterns, line) {
		return nil
	}
	return errors.Join(root.MkdirAll("info", 0o700), root.RemoveAll("info/exclude"), root.WriteFile("info/exclude", []byte(patterns+line), 0o600))
}

// rescueIgnored moves to a directory beside the checkout those ignored files that
// the next snapshot has too, since git would overwrite them.
func (b *bench) rescueIgnored(ctx context.Context, had, next Snapshot) error {
	added, err := b.run(ctx, "diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", had.Commit, next.Commit)
	for _, name := range names(added) {
		if info, missing := os.Lstat(filepath.Join(b.dir, name)); missing == nil && info.Mode().IsRegular() && !b.beyondLink(name) {
			to := filepath.Join(b.dir+".kept", next.Commit[:12], name)
			err = errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o700), os.Rename(filepath.Join(b.dir, name), to))
		}
	}
	return err
}

// dropPrivate takes the files that were copied in out of the index, or back to
// what the repository has since put in their place.
func (b *bench) dropPrivate(ctx context.Context, snap Snapshot) error {
	if len(b.notes.Private) == 0 {
		return nil
	}
	_, err := b.with("GIT_LITERAL_PATHSPECS=1").run(ctx, append([]string{"reset", "--quiet", snap.Base, "--"}, b.notes.Private...)...)
	return err
}

// refusePrivate fails if a commit holds a file that was copied in, on either side of an open merge.
func (b *bench) refusePrivate(ctx context.Context, snap Snapshot) error {
	if len(b.notes.Private) == 0 {
		return nil
	}
	found, err := b.with("GIT_LITERAL_PATHSPECS=1").run(ctx, append([]string{"rev-list", "-1", "--full-history", snap.Commit, "^" + snap.Base, "--"}, b.notes.Private...)...)
	if found != "" {
		return fmt.Errorf("the commit %.12s holds a file that must not leave the worker (%s). It has to be taken out of the commits", found, strings.Join(b.notes.Private, ", "))
	}
	return err
}
