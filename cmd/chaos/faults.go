package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// fault is one thing that goes wrong for a while. Its harm mends it again before it returns.
type fault struct {
	kind, target string
	turn         sync.Locker // a target suffers one fault at a time
	length       time.Duration
	harm         harm
}

type harm func(ctx context.Context, length time.Duration) error

// planFaults deals from shuffled decks, so that even a short run meets every kind.
func (s *site) planFaults(dice *rand.Rand) (plan []fault) {
	var databaseTurn sync.Mutex
	crashing := func(ctx context.Context, _ time.Duration) error { return s.crashDatabase(ctx) }
	for len(plan) < s.Faults {
		deck := []fault{
			{kind: "Crash PostgreSQL", target: "the database", turn: &databaseTurn, harm: crashing},
			{kind: "Repeat requests", target: "the balancer", turn: s.balancer, harm: raising(&s.balancer.repeating)},
		}
		onProgram := func(kind string, programs []*program, do func(*program) harm) {
			p := pick(dice, programs)
			deck = append(deck, fault{kind: kind, target: p.name, turn: p, harm: do(p)})
		}
		onLink := func(kind string, links []*link, do func(*link) harm) {
			l := pick(dice, links)
			deck = append(deck, fault{kind: kind, target: l.name, turn: l, harm: do(l)})
		}
		for i, programs := range [][]*program{s.servers, s.workers} {
			what := []string{"a server", "a worker"}[i]
			onProgram("Kill "+what, programs, ending(syscall.SIGKILL))
			onProgram("Stop "+what, programs, ending(syscall.SIGTERM))
			onProgram("Freeze "+what, programs, freezing)
		}
		for i, links := range [][]*link{{s.clientLink}, s.workerLinks, s.databaseLinks} {
			what := []string{"the clients' link", "a worker's link", "a database link"}[i]
			onLink("Cut "+what, links, cutting)
			onLink("Stall "+what, links, stalling)
			onLink("Drop replies on "+what, links, func(l *link) harm { return raising(&l.lossy) })
		}
		onLink("Abandon a transaction", s.databaseLinks, func(l *link) harm { return raising(&l.abandoning) })

		for _, i := range dice.Perm(len(deck)) {
			deck[i].length = s.Lease/4 + time.Duration(dice.Int64N(int64(s.Lease*11/4)))
			plan = append(plan, deck[i])
		}
	}
	return plan[:s.Faults]
}

func pick[T any](dice *rand.Rand, from []T) T { return from[dice.IntN(len(from))] }

func (t *trial) cause(ctx context.Context, f fault) error {
	f.turn.Lock()
	defer f.turn.Unlock()
	if ctx.Err() != nil {
		return nil
	}
	fmt.Fprintf(t.progress, "%s  %4d closed  %s (%s, %.1fs)\n", time.Now().Format("15:04:05.000"), t.people.closed.Load(), f.kind, f.target, f.length.Seconds())
	if err := f.harm(ctx, f.length); err != nil && ctx.Err() == nil {
		return fmt.Errorf("%s: %w", f.kind, err)
	}
	t.moves.Add(1)
	t.auditCounts(ctx)
	return nil
}

func ending(signal syscall.Signal) func(*program) harm {
	return func(p *program) harm {
		return func(ctx context.Context, length time.Duration) error {
			p.end(ctx, signal)
			sleep(ctx, length)
			return p.restart(ctx)
		}
	}
}

// freezing stops the program alone. A frozen worker's agents go on, and become stale writers.
func freezing(p *program) harm {
	return between(func() { p.signal(syscall.SIGSTOP) }, func() { p.signal(syscall.SIGCONT) })
}

func cutting(l *link) harm { return between(l.cut, func() { l.down.Store(false) }) }

func stalling(l *link) harm { return between(l.flow.Lock, l.flow.Unlock) }

func raising(flag *atomic.Bool) harm {
	return between(func() { flag.Store(true) }, func() { flag.Store(false) })
}

func between(begin, mend func()) harm {
	return func(ctx context.Context, length time.Duration) error {
		begin()
		defer mend()
		sleep(ctx, length)
		return nil
	}
}
