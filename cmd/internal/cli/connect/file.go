package connect

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/google/renameio/v2"
)

const byteOrderMark = "\ufeff"

// origin is what taking our part out of a file can't tell about how it was.
type origin struct {
	Missing bool `json:"missing,omitempty"`
	Unended bool `json:"unended,omitempty"` // its last line had no line end
	// Empty holds the white space inside each JSON object or array that was empty,
	// by its pointer, and under blankFile that of a file with nothing else.
	Empty map[string]string `json:"empty"`
}

// file is one of the person's files, as it was read and as it is to be.
type file struct {
	path    string // with symbolic links followed, so that they stay links
	existed bool
	was     []byte
	mark    string // its byte order mark, if any
	text    string // the rest, which edits change
	origin  *origin
}

func readFile(path string) (*file, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		if target, err := os.Readlink(path); err == nil {
			return nil, fmt.Errorf("it is a link to %s, which is missing", target)
		}
		return &file{path: path}, nil
	}
	if err != nil {
		return nil, err
	}
	was, err := os.ReadFile(resolved)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(was) || bytes.ContainsRune(was, 0) {
		return nil, errors.New("it is in UTF-16 or another encoding, and must be saved as UTF-8")
	}
	text := strings.TrimPrefix(string(was), byteOrderMark)
	return &file{path: resolved, existed: true, was: was, mark: string(was[:len(was)-len(text)]), text: text}, nil
}

// newline gives the file's own line ending.
func (f *file) newline() string {
	if strings.Contains(f.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (f *file) changed() bool { return f.mark+f.text != string(f.was) }

// write replaces the file in one step and keeps its mode. One that we made is deleted once it is empty.
func (f *file) write() error {
	if now, _ := os.ReadFile(f.path); !bytes.Equal(now, f.was) {
		return fmt.Errorf("another program has just changed %s: try again", f.path)
	}
	if f.text == "" && f.origin.Missing {
		return os.Remove(f.path)
	}
	return renameio.WriteFile(f.path, []byte(f.mark+f.text), 0o600, renameio.WithTempDir(filepath.Dir(f.path)))
}

// revert takes back a write.
func (f *file) revert() error {
	if !f.existed {
		return os.Remove(f.path)
	}
	return renameio.WriteFile(f.path, f.was, 0o600, renameio.WithTempDir(filepath.Dir(f.path)))
}

// missingDirs gives dir and those of its parents that don't exist, innermost first.
func missingDirs(dir string) (missing []string) {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			return missing
		}
		missing = append(missing, dir)
	}
}
