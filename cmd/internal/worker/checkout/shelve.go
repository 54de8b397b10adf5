package checkout

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Used is a checkout on disk, and when a session last had it.
type Used struct {
	Dir  string
	Task string
	At   time.Time
}

// MarkUsed records that the task's session with this epoch has the checkout.
func (c Checkout) MarkUsed(epoch int) error {
	return os.WriteFile(c.Dir+".epoch", []byte(strconv.Itoa(epoch)), 0o600)
}

// Epoch gives that of the last session to have the checkout, or 0.
func (c Checkout) Epoch() int {
	text, _ := os.ReadFile(c.Dir + ".epoch")
	epoch, _ := strconv.Atoi(string(text))
	return epoch
}

// List gives the checkouts of every scope, the longest unused first.
func (s *Store) List() []Used {
	var list []Used
	root := filepath.Join(s.Dir, "checkouts")
	repos, _ := os.ReadDir(root) // there may be none yet
	for _, repo := range repos {
		files, _ := os.ReadDir(filepath.Join(root, repo.Name()))
		for _, file := range files {
			task, isMark := strings.CutSuffix(file.Name(), ".epoch")
			dir := filepath.Join(root, repo.Name(), task)
			if info, err := file.Info(); isMark && err == nil && exists(dir) {
				list = append(list, Used{Dir: dir, Task: task, At: info.ModTime()})
			}
		}
	}
	slices.SortFunc(list, func(a, b Used) int { return a.At.Compare(b.At) })
	return list
}

// Shelve removes a checkout that no session is using, once the cache holds all
// of its work but ignored files. Prepare brings it back. It gives the ref of
// that work, if there was any.
func (s *Store) Shelve(ctx context.Context, dir string) (string, error) {
	p := s.placeAt(dir)
	if exists(p.unfinished()) {
		return "", removeTree(dir)
	}
	b, err := p.openBench(ctx, true)
	if err != nil {
		return "", err
	}
	defer b.close()
	snap, ref, err := b.keep(ctx)
	if err != nil {
		return "", err
	}
	submodules, err := b.submodules(ctx)
	if inner := slices.Concat(snap.LeftOut, submodules); err != nil || len(inner) > 0 {
		return "", errors.Join(err, fmt.Errorf("it may hold repositories of its own: %q", inner))
	}
	record, err := json.Marshal(snap)
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(p.shelf(), record, 0o600); err != nil {
		return "", err
	}
	syscall.Sync() // git doesn't, and the only other copy is about to go
	if err := os.WriteFile(p.unfinished(), nil, 0o600); err != nil {
		return "", err
	}
	return ref, removeTree(dir)
}

// removeTree also removes read-only directories, as Go's module cache has.
func removeTree(dir string) error {
	if root, err := os.OpenRoot(dir); err == nil {
		defer root.Close()
		_ = fs.WalkDir(root.FS(), ".", func(path string, file fs.DirEntry, _ error) error {
			if file != nil && file.IsDir() {
				_ = root.Chmod(path, 0o700) // the removal says if it mattered
			}
			return nil
		})
	}
	return os.RemoveAll(dir)
}

// submodules lists those that have been cloned, and so may hold work.
func (b *bench) submodules(ctx context.Context) ([]string, error) {
	listing, err := b.run(ctx, "ls-files", "-z", "--stage")
	var cloned []string
	for _, entry := range names(listing) {
		if _, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "160000") && exists(filepath.Join(b.dir, path, ".git")) {
			cloned = append(cloned, path)
		}
	}
	return cloned, err
}

func (p place) shelf() string { return p.work + ".shelved" }

// unshelve puts back the edits that a new directory had when it was shelved.
func (p place) unshelve(ctx context.Context) error {
	record, err := os.ReadFile(p.shelf())
	if errors.Is(err, os.ErrNotExist) {
		// Whatever was here is gone, so any checkpoint is newer.
		return os.RemoveAll(p.work + ".epoch")
	}
	var snap Snapshot
	if err := errors.Join(err, json.Unmarshal(record, &snap)); err != nil {
		return fmt.Errorf("read %s: %w", p.shelf(), err)
	}
	return p.withBench(ctx, func(b *bench) error {
		_, err := b.moveTo(ctx, snap)
		return err
	})
}
