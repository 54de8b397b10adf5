package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"time"
)

// drainWait bounds the reading of output once the tree has ended. It runs out
// only if a process outside the tree was handed one of the pipes.
const drainWait = 5 * time.Second

// Program is something to run in a tree. Every field but Args is required.
type Program struct {
	Path string
	Args []string
	Dir  string
	Env  []string

	// Feed writes the program's input, which is closed when Feed returns if not
	// before. Once the program is gone, ctx ends and writes fail.
	Feed func(ctx context.Context, stdin io.WriteCloser)
	// Stdout and Stderr are closed after the last write.
	Stdout, Stderr io.WriteCloser
}

// Run runs the program until it exits or ctx ends, and then ends all that it
// started. It returns nil if the program exited with 0 of its own accord,
// ctx's cause if it was cut short, and otherwise an *exec.ExitError or the
// reason that it couldn't start.
func (t *Tree) Run(ctx context.Context, program Program) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// Linux takes the end of the starting thread for the death of the parent.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	pipes, err := openPipes()
	if err != nil {
		return err
	}
	defer pipes.close()
	cmd, err := t.start(program, pipes)
	if err != nil {
		return err
	}

	feeding, stopFeeding := context.WithCancel(ctx)
	var copying sync.WaitGroup
	copying.Go(func() { program.Feed(feeding, pipes.stdin.ours); _ = pipes.stdin.ours.Close() })
	copying.Go(func() { pipes.stdout.drain(program.Stdout) })
	copying.Go(func() { pipes.stderr.drain(program.Stderr) })

	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err = <-exited:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	err = cmp.Or(t.end(), err)
	stopFeeding()
	pipes.expire()
	copying.Wait()
	return err
}

func (t *Tree) start(program Program, pipes *pipes) (*exec.Cmd, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := os.WriteFile(t.record, nil, 0o600); err != nil {
		return nil, fmt.Errorf("record the process tree: %w", err)
	}
	cmd := &exec.Cmd{
		Path: program.Path, Args: slices.Concat([]string{program.Path}, program.Args),
		Dir: program.Dir, Env: slices.Concat(program.Env, []string{markSetting(t.family.mark)}),
		Stdin: pipes.stdin.theirs, Stdout: pipes.stdout.theirs, Stderr: pipes.stderr.theirs,
		SysProcAttr: Detached(),
	}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, os.Remove(t.record))
	}
	pipes.handOver()
	brand(cmd.Process.Pid, t.family.mark)
	t.family.group = cmd.Process.Pid
	if t.suspended {
		_ = t.stop() // an unreadable process table fails the run when it ends
	}
	return cmd, nil
}
