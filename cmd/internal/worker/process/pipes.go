package process

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

// pipes are a program's standard streams. They are not left to os/exec, whose
// Wait would not report an exit while a background child holds one open.
type pipes struct{ stdin, stdout, stderr pipe }

type pipe struct{ ours, theirs *os.File }

func openPipes() (*pipes, error) {
	var p pipes
	var inErr, outErr, errErr error
	p.stdin.theirs, p.stdin.ours, inErr = os.Pipe()
	p.stdout.ours, p.stdout.theirs, outErr = os.Pipe()
	p.stderr.ours, p.stderr.theirs, errErr = os.Pipe()
	if err := errors.Join(inErr, outErr, errErr); err != nil {
		p.close()
		return nil, fmt.Errorf("open pipes: %w", err)
	}
	return &p, nil
}

// handOver closes our copies of the program's ends.
func (p *pipes) handOver() { closeAll(p.stdin.theirs, p.stdout.theirs, p.stderr.theirs) }

func (p *pipes) close() {
	p.handOver()
	closeAll(p.stdin.ours, p.stdout.ours, p.stderr.ours)
}

// expire makes sure that no read or write blocks for long.
func (p *pipes) expire() {
	closeAll(p.stdin.ours)
	_ = p.stdout.ours.SetReadDeadline(time.Now().Add(drainWait)) // pipes always take one
	_ = p.stderr.ours.SetReadDeadline(time.Now().Add(drainWait))
}

func (p pipe) drain(to io.WriteCloser) {
	_, _ = io.Copy(to, p.ours) // it ends at the deadline if not before
	_ = to.Close()
}

// closeAll takes files that are nil or closed already.
func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
