package private

import (
	"os"
	"path/filepath"
	"syscall"
)

const (
	installCommand = "brew install postgresql@17"
	unicodeLocale  = "en_US.UTF-8"
)

// stopWithParent can do nothing on macOS. The next start ends the leftover server.
func stopWithParent(*syscall.SysProcAttr) {}

// inheritedPath names dir in a child. On macOS that is its ordinary path, so
// root must choose a data directory that other users may pass through.
func inheritedPath(dir *os.File) string { return dir.Name() }

// shortAlias gives dir a short name until remove is called.
func shortAlias(dir *os.File) (alias string, remove func() error, err error) {
	parent, err := os.MkdirTemp("/tmp", "intray-") // TMPDIR is itself long
	if err != nil {
		return "", nil, err
	}
	alias = filepath.Join(parent, homeName)
	return alias, func() error { return os.RemoveAll(parent) }, os.Symlink(dir.Name(), alias)
}
