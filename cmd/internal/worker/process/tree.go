// Package process runs programs so that everything they start can be found,
// suspended and ended, even by a later run of the worker.
//
// A tree's members carry its random mark, which they inherit through fork, exec
// and setsid. Only the mark is written to disk, never a process id, so a record
// can't come to name somebody else's process.
package process

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"
)

const (
	// grace is how long members have between SIGTERM and SIGKILL.
	grace = 3 * time.Second
	// killWait is how long SIGKILL gets to work before the tree is given up.
	killWait = 10 * time.Second
	// pollInterval paces the look at who is left.
	pollInterval = 25 * time.Millisecond
	// stopRounds bounds the chase after members that fork while being stopped.
	stopRounds = 10
)

// Tree is the programs of one session, run one at a time, and their descendants.
type Tree struct {
	record string // exists while the tree may have members

	mu        sync.Mutex
	family    family
	suspended bool
}

// NewTree returns an empty tree that keeps its record in dir.
func NewTree(dir string) *Tree {
	return treeOf(dir, rand.Uint64()>>2|1<<61)
}

func treeOf(dir string, mark uint64) *Tree {
	return &Tree{record: filepath.Join(dir, strconv.FormatUint(mark, 10)), family: family{mark: mark}}
}

// EndLeftovers ends the trees whose records a killed worker left in dir.
func EndLeftovers(dir string) error {
	records, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("list the process records: %w", err)
	}
	failures := make([]error, len(records))
	var ending sync.WaitGroup
	for i, record := range records {
		if mark, err := strconv.ParseUint(record.Name(), 10, 64); err == nil {
			ending.Go(func() { failures[i] = treeOf(dir, mark).end() })
		}
	}
	ending.Wait()
	return errors.Join(failures...)
}

// Suspend stops every member, and any program started before Resume.
func (t *Tree) Suspend() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.suspended = true
	return t.stop()
}

// Resume lets the members run again.
func (t *Tree) Resume() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.suspended = false
	_, err := t.family.signal(syscall.SIGCONT)
	return err
}

func (t *Tree) stop() error {
	before := 0
	for range stopRounds {
		count, err := t.family.signal(syscall.SIGSTOP)
		if err != nil || count == before {
			return err
		}
		before = count
	}
	return nil
}

// end returns once no member is left. If it fails, the record stays for
// EndLeftovers.
func (t *Tree) end() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	began := time.Now()
	left, err := t.family.signal(syscall.SIGTERM, syscall.SIGCONT)
	for err == nil && left > 0 {
		time.Sleep(pollInterval)
		switch waited := time.Since(began); {
		case waited < grace:
			left, err = t.family.signal()
		case waited < grace+killWait:
			left, err = t.family.signal(syscall.SIGKILL)
		default:
			err = fmt.Errorf("%d of them outlived SIGKILL", left)
		}
	}
	if err == nil {
		err = os.Remove(t.record)
	}
	if err != nil {
		return fmt.Errorf("end the agent's processes: %w", err)
	}
	return nil
}
