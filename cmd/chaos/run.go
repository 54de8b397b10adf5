package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/server/api"
)

const (
	// openTasks is how many tasks are under way at once: enough to keep every slot busy.
	openTasks = 30
	// faultsAtOnce lets faults overlap.
	faultsAtOnce = 3
	pollEvery    = 200 * time.Millisecond
)

var errStuck = errors.New("nothing moves any more")

// trial is one run, from the first task to the last.
type trial struct {
	*site

	progress  io.Writer
	people    *people
	listeners []*listener
	moves     atomic.Int64 // rises with every sign of progress
	caused    map[string]int
}

// run gives what there is to check. An error means that the run itself could not be made.
func run(ctx context.Context, opts options, progress io.Writer) (_ *evidence, err error) {
	dir, err := os.MkdirTemp(opts.Dir, "intray-chaos-")
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(progress, "Seed %d, in %s\n", opts.Seed, dir)
	s := &site{options: opts, dir: dir, journal: journalIn(dir)}
	defer func() {
		if s.close(); !opts.Keep {
			err = errors.Join(err, os.RemoveAll(dir))
		}
	}()
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	t := &trial{site: s, progress: progress, caused: map[string]int{}}
	if t.people, err = newPeople(ctx, s); err != nil {
		return nil, err
	}
	began := time.Now()
	switch err := t.play(ctx); {
	case errors.Is(err, errStuck):
		s.complain(nothingStranded, "nothing moved for %s, with %d of %d tasks closed", opts.Patience, t.people.closed.Load(), opts.Tasks)
	case err != nil:
		return nil, err
	}
	return t.gather(ctx, time.Since(began))
}

// play returns once all the work is done and every client has stopped.
func (t *trial) play(ctx context.Context) error {
	ctx, end := context.WithCancelCause(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer end(nil)
	background.Go(func() { end(t.watch(ctx)) })
	background.Go(func() { t.people.attend(ctx) })
	for _, stay := range stays {
		l := &listener{stay: stay}
		t.listeners = append(t.listeners, l)
		background.Go(func() { l.listen(ctx, t) })
	}
	if err := t.conduct(ctx); err != nil {
		return err
	}
	return await(ctx, func() bool { return t.settled(ctx) })
}

// conduct files the tasks as earlier ones are closed, and spreads the faults
// evenly among them. So faults meet live work however slow the machine is.
func (t *trial) conduct(ctx context.Context) error {
	dice := rand.New(rand.NewPCG(t.Seed, 0))
	tasks, faults := planTasks(dice, t.Tasks), t.planFaults(dice)
	filing, ctx := errgroup.WithContext(ctx)
	var breaking errgroup.Group
	breaking.SetLimit(faultsAtOnce)
	begun := 0
	for i, task := range tasks {
		if await(ctx, func() bool { return i < int(t.people.closed.Load())+openTasks }) != nil {
			break
		}
		filing.Go(func() error { return t.people.file(ctx, task) })
		for ; begun*len(tasks) < (i+1)*len(faults) && ctx.Err() == nil; begun++ {
			f := faults[begun]
			t.caused[f.kind]++
			breaking.Go(func() error { return t.cause(ctx, f) })
		}
	}
	broke := breaking.Wait()
	stopped := context.Cause(ctx)
	if err := filing.Wait(); stopped == nil {
		stopped = err
	}
	return errors.Join(stopped, broke)
}

// settled reports whether every item is done, every stream has caught up and every agent has gone.
func (t *trial) settled(ctx context.Context) bool {
	var head int64
	var live bool
	err := t.db.QueryRow(ctx, "SELECT seq, EXISTS (SELECT FROM items WHERE lane <> $1) FROM heads", api.LaneDone).Scan(&head, &live)
	if err != nil || live || !t.people.idle() {
		return false
	}
	for _, l := range t.listeners {
		if l.cursor.Load() < head {
			return false
		}
	}
	left, err := t.agentProcesses(ctx)
	return err == nil && len(left) == 0
}

// watch is the only limit on time: slowness is no fault, but standing still is.
func (t *trial) watch(ctx context.Context) error {
	var moves int64
	for still := time.Duration(0); sleep(ctx, time.Second); {
		if still += time.Second; t.moves.Load() != moves {
			moves, still = t.moves.Load(), 0
		}
		if still >= t.Patience {
			return errStuck
		}
	}
	return nil
}

func await(ctx context.Context, done func() bool) error {
	for !done() {
		if !sleep(ctx, pollEvery) {
			return context.Cause(ctx)
		}
	}
	return nil
}

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err() == nil
}
