package process

import (
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"
)

const stateZombie = 5 // SZOMB in sys/proc.h

// Detached gives the attributes of a program that has no terminal to prompt on.
func Detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// brand does nothing: on macOS the environment alone carries the mark.
func brand(int, uint64) {}

func isMarked(pid int, mark uint64) bool {
	arguments, err := unix.SysctlRaw("kern.procargs2", pid) // the environment follows them
	return err == nil && holdsMark(arguments, mark)
}

func readTable() ([]entry, error) {
	all, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	var table []entry
	for i := range all {
		if process, alive := entryOf(&all[i]); alive {
			table = append(table, process)
		}
	}
	return table, nil
}

func readEntry(pid int) (entry, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return entry{}, false
	}
	return entryOf(info)
}

func entryOf(info *unix.KinfoProc) (entry, bool) {
	id := identity{int(info.Proc.P_pid), info.Proc.P_starttime.Nano()}
	return entry{identity: id, parent: int(info.Eproc.Ppid), group: int(info.Eproc.Pgid)}, info.Proc.P_stat != stateZombie
}
