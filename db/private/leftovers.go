package private

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	pidFile       = "postmaster.pid"
	pidLine       = 0
	socketDirLine = 4

	leftoverTimeout = time.Minute
)

// clearLeftovers ends what a killed Intray left running, and then removes the
// lock files of a killed PostgreSQL.
//
// Every PostgreSQL process inherits home with a lock on it, so the lock is free
// exactly when none is left. A process id could not tell us that: after a
// reboot it may be somebody else's.
func (c *cluster) clearLeftovers(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, leftoverTimeout)
	defer cancel()
	for signalled := false; ; {
		err := syscall.Flock(int(c.home.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return c.removeLockFiles()
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return fmt.Errorf("lock %s: %w", c.home.Name(), err)
		}
		if pid, _ := strconv.Atoi(c.pidFileLine(pidLine)); pid > 0 && !signalled {
			signalled = syscall.Kill(pid, fastShutdown) == nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("wait for an earlier PostgreSQL on %s to stop: %w", c.home.Name(), ctx.Err())
		case <-time.After(pollInterval):
		}
	}
}

// removeLockFiles leaves alone those of a server that somebody started by hand,
// which is known by its socket being elsewhere. PostgreSQL judges those itself.
func (c *cluster) removeLockFiles() error {
	if dir := c.pidFileLine(socketDirLine); dir != "" && dir != socketDirSetting {
		return nil
	}
	for _, name := range []string{pidFile, socketName + ".lock"} {
		if err := os.Remove(c.path(dataName, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("remove a stale lock file: %w", err)
		}
	}
	return nil
}

// pidFileLine is empty if the file or the line is missing.
func (c *cluster) pidFileLine(index int) string {
	content, _ := os.ReadFile(c.path(dataName, pidFile))
	if lines := strings.Split(string(content), "\n"); index < len(lines) {
		return lines[index]
	}
	return ""
}
