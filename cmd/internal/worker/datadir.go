package worker

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/gofrs/flock"
)

// plainName matches what is safe as a file's name and in a branch's, also where
// the file system ignores case.
var plainName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// dataDir is the worker's directory, held against other workers.
type dataDir struct {
	root string // absolute and free of links, as a sandbox needs it
	lock *flock.Flock
}

func openDataDir(path string) (dataDir, error) {
	for _, part := range []string{"spool", "processes"} {
		if err := os.MkdirAll(filepath.Join(path, part), 0o700); err != nil {
			return dataDir{}, fmt.Errorf("make the data directory: %w", err)
		}
	}
	dir := dataDir{root: resolve(path), lock: flock.New(filepath.Join(path, "worker.lock"))}
	locked, err := dir.lock.TryLock()
	if err != nil {
		return dir, fmt.Errorf("lock the data directory: %w", err)
	}
	if !locked {
		return dir, fmt.Errorf("another worker is using %s: stop it, or give this one its own --data", dir.root)
	}
	return dir, nil
}

func (d dataDir) spool() string     { return filepath.Join(d.root, "spool") }
func (d dataDir) processes() string { return filepath.Join(d.root, "processes") }
func (d dataDir) staging() string   { return filepath.Join(d.root, "staging") }
func (d dataDir) skills() string    { return filepath.Join(d.root, "skills") }

// files is where the owner keeps those that a project's checkouts need.
func (d dataDir) files(workspace, project string) string {
	return filepath.Join(d.root, "files", TaskName(workspace), TaskName(project))
}

// beside gives one of a task's directories other than its checkout: its state,
// attachments or artifacts.
func (d dataDir) beside(checkoutDir, kind string) string {
	repo, task := filepath.Split(checkoutDir)
	return filepath.Join(d.root, kind, filepath.Base(repo), task)
}

// TaskName names a task's directories and branch. An id comes from the server,
// so one that isn't plain is replaced by its hash.
func TaskName(id string) string {
	if plainName.MatchString(id) {
		return id
	}
	return fmt.Sprintf("_%.12x", sha256.Sum256([]byte(id)))
}

// resolve makes a path absolute and follows its links, as far as it can.
func resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}
