package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// Detached gives the attributes of a program that has no terminal to prompt
// on, and that gets SIGTERM if the thread that started it dies.
func Detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
}

// brand also writes the mark as the process's limit on file locks, which the
// kernel hands down but doesn't enforce. That copy survives in daemons that
// clear or overwrite their environment.
func brand(pid int, mark uint64) {
	_ = unix.Prlimit(pid, unix.RLIMIT_LOCKS, &unix.Rlimit{Cur: mark, Max: unix.RLIM_INFINITY}, nil) // the environment's copy remains
}

func isMarked(pid int, mark uint64) bool {
	var limit unix.Rlimit
	if unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) == nil && limit.Cur == mark {
		return true
	}
	environ, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return err == nil && holdsMark(environ, mark)
}

func readTable() ([]entry, error) {
	files, err := os.ReadDir("/proc")
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	var table []entry
	for _, file := range files {
		if pid, err := strconv.Atoi(file.Name()); err == nil {
			if process, alive := readEntry(pid); alive {
				table = append(table, process)
			}
		}
	}
	return table, nil
}

// Fields of /proc/PID/stat, counted from the one after the program's name.
const (
	statState   = 0
	statParent  = 1
	statGroup   = 2
	statThreads = 17
	statStarted = 19
)

func readEntry(pid int) (entry, bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return entry{}, false
	}
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= statStarted {
		return entry{}, false
	}
	number := func(field int) int {
		value, _ := strconv.Atoi(string(fields[field])) // the kernel writes digits
		return value
	}
	// A process whose first thread has exited shows as a zombie while the rest run.
	if bytes.ContainsAny(fields[statState], "ZX") && number(statThreads) <= 1 {
		return entry{}, false
	}
	return entry{identity: identity{pid, int64(number(statStarted))}, parent: number(statParent), group: number(statGroup)}, true
}
