package process

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// markVariable carries a tree's mark in its members' environment.
const markVariable = "INTRAY_TREE"

// identity names one process for good: a pid is used again, but not with the
// same start time.
type identity struct {
	pid     int
	started int64
}

// entry is a live process in the system's table.
type entry struct {
	identity

	parent, group int
}

// family finds a tree's members: those that carry the mark, share the first
// program's process group or were members before, and all their descendants.
type family struct {
	mark  uint64
	group int // zero once the group has emptied, since its id is then free
	known map[identity]bool
}

func markSetting(mark uint64) string { return markVariable + "=" + strconv.FormatUint(mark, 10) }

// holdsMark looks for the mark in a block of NUL-terminated settings.
func holdsMark(environ []byte, mark uint64) bool {
	return bytes.Contains(environ, []byte(markSetting(mark)+"\x00"))
}

// signal sends the signals to each member, and says how many members there are.
func (f *family) signal(signals ...syscall.Signal) (int, error) {
	table, err := readTable()
	if err != nil {
		return 0, err
	}
	f.update(table)
	for _, signal := range signals {
		for member := range f.known {
			member.send(signal)
		}
	}
	return len(f.known), nil
}

func (f *family) update(table []entry) {
	var found []entry
	children := map[int][]entry{}
	groupLives := false
	for _, process := range table {
		children[process.parent] = append(children[process.parent], process)
		inGroup := f.group != 0 && process.group == f.group
		groupLives = groupLives || inGroup
		if inGroup || f.known[process.identity] || isMarked(process.pid, f.mark) {
			found = append(found, process)
		}
	}
	if !groupLives {
		f.group = 0
	}
	f.known = map[identity]bool{}
	for ; len(found) > 0; found = found[1:] {
		// An agent may have started this very worker, which is no leftover.
		if member := found[0]; !f.known[member.identity] && member.pid != os.Getpid() {
			f.known[member.identity] = true
			found = append(found, children[member.pid]...)
		}
	}
}

// send checks the identity after taking a handle, which on Linux pins the
// process, so that the signal can't reach one that has inherited the pid.
func (id identity) send(signal syscall.Signal) {
	handle, err := os.FindProcess(id.pid)
	if err != nil {
		return
	}
	if now, alive := readEntry(id.pid); alive && now.identity == id {
		_ = handle.Signal(signal) // a member that is still there shows in the next count
	}
	_ = handle.Release()
}
