package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// maxBorrowed bounds a file that is copied from the cache, such as an index.
const maxBorrowed = 1 << 30

// bench is a throw-away repository through which git sees a task's directory.
// It borrows the cache's objects but has its own index and no configuration, so
// the agent's index is left alone, and no filter, hook or helper can be named.
type bench struct {
	gitCall

	place place
	home  string
	notes notes
}

// openBench needs the task's turn, as a task has one bench at a time. What a
// lasting bench makes goes into the cache; otherwise it goes with the bench.
func (p place) openBench(ctx context.Context, lasting bool) (*bench, error) {
	known, err := readNotes(p.work)
	if err != nil {
		return nil, fmt.Errorf("read %s.notes: %w", p.work, err)
	}
	b := &bench{place: p, home: p.work + ".bench", notes: known}
	b.dir, b.options = p.work, []string{"--git-dir=" + b.home, "--work-tree=.", "-c", "core.protectHFS=true"}
	// The one setting of the owner's that counts here: their ignored files may be secrets.
	ignores, _ := p.git(ctx, "config", "--global", "--includes", "--type=path", "core.excludesFile") // it fails if unset
	b.options = append(b.options, "-c", "core.excludesFile="+cmp.Or(ignores, defaultIgnores(p.env)))
	b.env = slices.DeleteFunc(p.gitEnv(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return name == "HOME" || name == "XDG_CONFIG_HOME" || strings.HasPrefix(name, "GIT_CONFIG")
	})
	b.env = append(b.env, "GIT_CONFIG_NOSYSTEM=1")
	objects := filepath.Join(p.dir, "objects")
	if lasting {
		b.env = append(b.env, "GIT_OBJECT_DIRECTORY="+objects)
	}

	b.close()
	err = errors.Join(
		b.write("HEAD", "ref: refs/heads/none\n"), b.write("refs/heads/.keep", ""),
		b.write("objects/info/alternates", objects+"\n"), b.write("info/exclude", ""),
	)
	if err != nil {
		return nil, fmt.Errorf("make room to look at the checkout: %w", err)
	}
	b.borrow("shallow", "shallow")
	b.borrow("info/exclude", "info/exclude")
	return b, nil
}

func (b *bench) close() { _ = os.RemoveAll(b.home) } // the next one tries again

func (b *bench) write(name, content string) error {
	path := filepath.Join(b.home, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
}

// borrow copies a file of the cache's, if it is a regular one, and reports
// whether it did. It keeps the file's time, by which git judges an index.
func (b *bench) borrow(from, to string) bool {
	content, modified := b.place.read(from)
	return !modified.IsZero() && b.write(to, content) == nil && os.Chtimes(filepath.Join(b.home, to), modified, modified) == nil
}

// read gives a file of the cache's, where an agent may have left anything. Its
// time is zero unless it is a regular one.
func (c *cache) read(name string) (string, time.Time) {
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return "", time.Time{}
	}
	defer root.Close()
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", time.Time{}
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return "", time.Time{}
	}
	content, err := io.ReadAll(io.LimitReader(file, maxBorrowed))
	if err != nil {
		return "", time.Time{}
	}
	return string(content), info.ModTime()
}

// defaultIgnores is where git looks for the owner's ignore patterns by itself.
func defaultIgnores(env []string) string {
	settings := map[string]string{}
	for _, setting := range env {
		name, value, _ := strings.Cut(setting, "=")
		settings[name] = value
	}
	if dir := settings["XDG_CONFIG_HOME"]; dir != "" {
		return filepath.Join(dir, "git", "ignore")
	}
	return filepath.Join("/", settings["HOME"], ".config", "git", "ignore")
}
