package agent

import (
	"context"
	"crypto/sha1" //nolint:gosec // it is how git names files
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Trusts reports whether the repository's settings, at these paths in the
// checkout, are to be loaded. They name programs that run unconfined, so they
// must be as the trusted commit has them, and not as some agent has left them.
func (j Job) Trusts(ctx context.Context, paths ...string) bool {
	if j.TrustedCommit == "" || j.Plan {
		return false
	}
	err := j.unchanged(ctx, paths)
	if err != nil {
		j.Log(fmt.Sprintf("The repository's own settings are not loaded, since %v.", err))
	}
	return err == nil
}

func (j Job) unchanged(ctx context.Context, paths []string) error {
	args := append([]string{"--git-dir=" + j.Checkout.GitDir, "--no-replace-objects", "ls-tree", "-r", "-z", "--end-of-options", j.TrustedCommit}, paths...)
	listing, err := Probe(ctx, j.Env, Find("git", j.Env), args...)
	if err != nil {
		return fmt.Errorf("git couldn't list them (%w)", err)
	}
	trusted := map[string]string{} // the hash of each file
	for entry := range strings.SplitSeq(listing, "\x00") {
		details, name, _ := strings.Cut(entry, "\t")
		trusted[filepath.Join(j.Checkout.Dir, name)] = details[strings.LastIndex(details, " ")+1:]
	}
	for _, path := range paths {
		err := filepath.WalkDir(filepath.Join(j.Checkout.Dir, path), func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !hasHash(file, trusted[file]) {
				return fmt.Errorf("this task has changed %s", file)
			}
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// hasHash reports whether git would give a file or link that name. An empty file
// always passes, since the sandboxes leave such placeholders.
func hasHash(path, want string) bool {
	info, err := os.Lstat(path)
	if err != nil || info.Mode().IsRegular() && info.Size() == 0 {
		return err == nil
	}
	hash := sha1.New() //nolint:gosec // as above
	if len(want) == 2*sha256.Size {
		hash = sha256.New()
	}
	_, _ = fmt.Fprintf(hash, "blob %d\x00", info.Size())
	// What can't be read gives another hash.
	if target, err := os.Readlink(path); err == nil {
		_, _ = io.WriteString(hash, target)
	} else if want != "" && info.Mode().IsRegular() {
		if file, err := os.Open(path); err == nil {
			defer file.Close()
			_, _ = io.Copy(hash, file)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)) == want
}

// Hooks is a repository's hooks by event, in the form that the CLIs share.
type Hooks map[string]any

// ReadHooks takes them from a JSON file, if there is one.
func ReadHooks(path string) Hooks {
	var file struct{ Hooks Hooks }
	ReadJSON(path, &file)
	return file.Hooks
}

// Join gives the hooks of both, without those that would answer prompts in a
// person's place.
func (h Hooks) Join(other Hooks) Hooks {
	joined := Hooks{}
	for _, hooks := range []Hooks{h, other} {
		for event, value := range hooks {
			if list, ok := value.([]any); ok && event != "PermissionRequest" {
				earlier, _ := joined[event].([]any)
				joined[event] = append(earlier, list...)
			}
		}
	}
	return joined
}
