package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

const (
	// maxMessage bounds a line from the program. Only a tool's result, such as an
	// image, comes near it.
	maxMessage = 16 << 20
	// backlog bounds both the messages that the program hasn't read and its
	// prompts that await a person. It has only a few of either at a time.
	backlog = 256
	// exitWait is how long a program has to exit once its input is closed. It may
	// wait for ever for a command in the background.
	exitWait = 5 * time.Second
)

// Object is a JSON object.
type Object = map[string]any

// Program is an agent that talks in lines of JSON.
type Program struct {
	Title string // its name in messages
	Path  string
	Args  []string
	Env   []string
}

// Link is a running Program. It is for one goroutine, on which it also runs all
// of its callbacks, so a runtime needs no locks.
type Link struct {
	// OnAnswer, once set, is called when a person answers mid-session.
	OnAnswer func()

	job   Job
	title string
	ctx   context.Context
	abort context.CancelCauseFunc
	group sync.WaitGroup

	outbox   chan any
	inbox    chan []byte   // closed when the program has gone
	silent   chan struct{} // closed when its output has ended
	results  chan func()
	awaiting int

	// These may be read once inbox is closed.
	exit      error
	complaint string // the last line on stderr
}

// Start runs the program in the checkout. The caller must call Close.
func (j Job) Start(ctx context.Context, program Program) *Link {
	l := &Link{
		job: j, title: program.Title,
		outbox: make(chan any, backlog), inbox: make(chan []byte), silent: make(chan struct{}), results: make(chan func()),
	}
	l.ctx, l.abort = context.WithCancelCause(ctx)
	l.group.Go(func() {
		defer close(l.inbox)
		l.exit = j.Tree.Run(l.ctx, process.Program{
			Path: program.Path, Args: program.Args, Dir: j.Checkout.Dir, Env: program.Env, Feed: l.feed,
			Stdout: output{process.NewLines(maxMessage, l.hear), l.silent}, Stderr: process.NewLines(api.MaxLogLine+1, l.hearComplaint),
		})
	})
	return l
}

// Context ends when the program is ended.
func (l *Link) Context() context.Context { return l.ctx }

// Send queues a message for the program.
func (l *Link) Send(message any) {
	select {
	case l.outbox <- message:
	default:
		l.derail()
	}
}

// Await runs work, which may block, beside the conversation. Next then runs the
// function that it returns.
func (l *Link) Await(work func(ctx context.Context) (then func())) {
	if l.awaiting++; l.awaiting > backlog {
		l.derail()
		return
	}
	l.group.Go(func() {
		select {
		case l.results <- work(l.ctx):
		case <-l.ctx.Done():
		}
	})
}

// Next waits for the program's next message and fills in what fits of it. It
// fails once the program has gone.
func (l *Link) Next(message any) error {
	for {
		answered := l.job.Answered
		if l.OnAnswer == nil {
			answered = nil
		}
		select {
		case <-answered:
			l.OnAnswer()
		case then := <-l.results:
			if l.awaiting--; l.ctx.Err() == nil {
				then()
			}
		case line, open := <-l.inbox:
			if !open {
				return l.gone()
			}
			l.job.Alive()
			if _, garbled := errors.AsType[*json.SyntaxError](json.Unmarshal(line, message)); !garbled {
				return nil
			}
			l.job.Log(string(line))
		}
	}
}

// Close gives the program a moment to save its conversation and exit, and
// returns when it and all that it started have ended.
func (l *Link) Close() {
	close(l.outbox)
	impatience := time.AfterFunc(exitWait, func() { l.abort(nil) })
	defer impatience.Stop()
	for range l.inbox { //nolint:revive // what it still says doesn't matter
	}
	l.abort(nil)
	l.group.Wait()
}

// Abort ends the program in the middle of whatever it does, and returns reason.
func (l *Link) Abort(reason error) error {
	l.abort(reason)
	return reason
}

func (l *Link) derail() {
	l.abort(fmt.Errorf("%s stopped following its protocol. Check that the worker has a current version", l.title))
}

func (l *Link) gone() error {
	return cmp.Or(context.Cause(l.ctx), fmt.Errorf("%s ended before it had finished (%w). %s", l.title,
		cmp.Or(l.exit, errors.New("exit status 0")), cmp.Or(api.Clip(l.complaint, maxQuote), "Check that it runs on the worker")))
}
