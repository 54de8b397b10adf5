package private

import (
	"fmt"
	"os"
	"syscall"
)

const (
	installCommand = "sudo apt-get install postgresql"
	unicodeLocale  = "C.UTF-8"
)

func stopWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = fastShutdown }

// inheritedPath names dir in a child that has it as its first extra file. The
// child needs no right to the directories above, so root's may stay closed.
func inheritedPath(*os.File) string { return "/proc/self/fd/3" }

// shortAlias gives dir a short name for as long as it is open.
func shortAlias(dir *os.File) (alias string, remove func() error, err error) {
	alias = fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), dir.Fd())
	_, err = os.Stat(alias)
	return alias, func() error { return nil }, err
}
