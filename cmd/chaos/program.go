package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

var greeting = regexp.MustCompile(`Intray is listening on http://(\S+)\n`)

// program is a server or a worker, through all its restarts.
type program struct {
	sync.Mutex // held by the fault that has it

	site      *site
	name      string
	args, env []string

	process *os.Process
	exited  chan struct{}
	wanted  atomic.Bool            // it has started, and nobody has told it to end
	address atomic.Pointer[string] // of a server, while it listens
}

// start runs the program. It waits for a server to listen, and fails if that ends first.
func (p *program) start(ctx context.Context) error {
	log, err := os.OpenFile(p.logPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.CommandContext(context.WithoutCancel(ctx), p.site.Binary, p.args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = p.env, p, log
	cmd.SysProcAttr = process.Detached() // Ctrl-C is for us alone
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	p.process, p.exited = cmd.Process, exited
	p.wanted.Store(p.args[0] == "worker")
	go func() {
		defer close(exited)
		err := cmd.Wait()
		if p.address.Store(nil); p.wanted.Swap(false) {
			p.site.complain(staysUp, "%s ended by itself (%v). Its log ends:\n%s", p.name, err, p.logTail())
		}
	}()
	for !p.wanted.Load() {
		select {
		case <-exited:
			return fmt.Errorf("%s did not start. Its log ends:\n%s", p.name, p.logTail())
		default:
		}
		if !sleep(ctx, pollEvery/10) {
			return context.Cause(ctx)
		}
	}
	return nil
}

// Write takes the program's stdout, where a server gives its address in one write.
func (p *program) Write(output []byte) (int, error) {
	if match := greeting.FindSubmatch(output); match != nil {
		p.address.Store(new(string(match[1])))
		p.wanted.Store(true)
	}
	return len(output), nil
}

// restart keeps trying, as a service manager does, since a server won't start without its database.
func (p *program) restart(ctx context.Context) error {
	return await(ctx, func() bool { return ctx.Err() == nil && p.start(ctx) == nil })
}

// signal goes through the handle of our own child, so it can't reach another process.
func (p *program) signal(signal syscall.Signal) {
	_ = p.process.Signal(signal) // fails only if it has ended
}

// end sends a signal that ends the program, and waits until it has.
func (p *program) end(ctx context.Context, signal syscall.Signal) {
	p.wanted.Store(false)
	p.address.Store(nil)
	p.signal(signal)
	select {
	case <-p.exited:
	case <-ctx.Done():
	}
}

func (p *program) kill() {
	if p.process != nil {
		p.end(context.Background(), syscall.SIGKILL)
	}
}

func (p *program) logPath() string { return filepath.Join(p.site.dir, p.name+".log") }

func (p *program) logTail() []byte {
	log, _ := os.ReadFile(p.logPath()) // without it, the complaint is shorter
	return log[max(len(log)-api.MaxOutput, 0):]
}
