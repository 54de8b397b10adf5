// Package worker is the daemon that claims sessions and runs agents on them. It
// only dials out, and knows the server through server/api alone.
package worker

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/intray/intray/cmd/internal/worker/account"
	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/cmd/internal/worker/spool"
	"github.com/intray/intray/cmd/internal/worker/turns"
	"github.com/intray/intray/server/api"
)

// machine is what a daemon's workers share.
type machine struct {
	Config

	dir       dataDir
	http      *http.Client
	started   time.Time
	accounts  *account.Pool
	slots     chan struct{}  // holds a token for each that is taken
	leftovers []*spool.Entry // from an earlier run

	tasks      turns.Keyed // holds back a task's next session until its last one has gone
	versions   sync.Map    // of the CLIs, by name
	workspaces sync.Map    // those that have a worker
	ports      sync.Map    // those that are lent out

	awakeWarning sync.Once
}

// worker is the daemon as one workspace knows it.
type worker struct {
	*machine

	server    *api.Client
	checkouts *checkout.Store
	staging   *checkout.Store         // for merges and previews, out of agents' reach
	halt      context.CancelCauseFunc // ends this worker with an error
	reach     reach

	reporting sync.Mutex // keeps statuses in order, and guards reported
	reported  reported
	left      chan struct{} // closes once the server has been told of the shutdown

	leases      sync.Map     // the set of those that are being renewed
	undelivered atomic.Int32 // leftovers that the server has yet to hear of
	onErrand    atomic.Bool
	stuck       atomic.Int32 // finishes on which the server keeps failing

	connectors atomic.Pointer[[]api.Connector] // those that need consent, as last heard
}

// Run claims and runs sessions until ctx ends. It then ends the agents, gives
// their sessions back and returns nil. It waits for a server that can't be
// reached, and returns an error once the server has refused all its tokens.
func Run(ctx context.Context, config Config) error {
	config, err := config.settled()
	if err != nil {
		return err
	}
	m := &machine{
		Config: config, started: time.Now(), accounts: config.accountPool(),
		http: &http.Client{Transport: newTransport()}, slots: make(chan struct{}, config.Slots),
	}
	defer m.http.CloseIdleConnections()
	if m.dir, err = openDataDir(config.DataDir); err != nil {
		return err
	}
	defer m.dir.lock.Close()
	if err := process.EndLeftovers(m.dir.processes()); err != nil {
		m.Log.Warn("an earlier worker's agents are still running", "error", err)
	}
	if err := (&checkout.Store{Dir: m.dir.staging()}).ClearAll(); err != nil {
		m.Log.Warn("can't remove an earlier worker's merges and previews", "error", err)
	}
	if err := m.dir.clearSkills(); err != nil {
		return fmt.Errorf("make room for skills: %w", err)
	}
	if m.leftovers, err = spool.Leftovers(m.dir.spool()); err != nil {
		return err
	}
	for _, name := range m.accounts.Unmatched() {
		m.Log.Warn("a rule names an account that isn't on this machine; check it with intray doctor", "account", name)
	}

	failures := make([]error, len(m.Tokens()))
	var workers sync.WaitGroup
	for i, token := range m.Tokens() {
		workers.Go(func() {
			if failures[i] = m.serve(ctx, token); failures[i] != nil && len(failures) > 1 {
				m.Log.Error("the worker no longer serves one of its workspaces", "token", i+1, "error", failures[i])
			}
		})
	}
	workers.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return errors.Join(failures...)
}

// serve is one workspace's worker. It returns nil if ctx ended.
func (m *machine) serve(ctx context.Context, token string) error {
	working, halt := context.WithCancelCause(ctx)
	defer halt(nil)
	w := &worker{
		machine: m, halt: halt, left: make(chan struct{}),
		server: &api.Client{URL: m.URL, Workspace: m.Workspace, Token: token, HTTP: m.http},
	}
	var running sync.WaitGroup
	halt(w.work(working, &running))
	running.Wait()
	if cause := context.Cause(working); !errors.Is(cause, context.Cause(ctx)) {
		return cause
	}
	return nil
}

// work returns the reason that it can't go on.
func (w *worker) work(ctx context.Context, running *sync.WaitGroup) error {
	if err := w.introduce(ctx); err != nil {
		return err
	}
	w.checkouts = &checkout.Store{Dir: w.dir.root, Scope: w.server.Workspace, Policy: w.repoPolicy(), Env: w.Env}
	w.staging = &checkout.Store{Dir: w.dir.staging(), Scope: w.server.Workspace, Policy: w.repoPolicy(), Env: w.Env}
	for _, entry := range w.leftovers {
		if entry.Workspace == w.server.Workspace || entry.Workspace == "" && w.server.Token == w.Token {
			w.undelivered.Add(1)
			running.Go(func() { w.deliver(ctx, entry, sync.OnceFunc(func() { w.undelivered.Add(-1) })) })
		}
	}
	if err := w.report(ctx, false); api.StatusOf(err) == http.StatusUnprocessableEntity {
		return err // such as a bad label; any other trouble may pass by the next status
	}
	running.Go(func() { w.keepReporting(ctx) })
	running.Go(func() { w.doChores(ctx) })
	running.Go(func() { w.runErrands(ctx) })
	w.Log.Info("worker ready", "workspace", w.server.Workspace, "slots", w.Slots, "permit", w.Permit, "runtimes", w.offer().Runtimes)

	for {
		claim, err := w.claim(ctx)
		if err != nil {
			return err
		}
		running.Go(func() { w.runSession(ctx, claim, sync.OnceFunc(func() { <-w.slots })) })
	}
}

// introduce waits for the server, and learns the token's workspace.
func (w *worker) introduce(ctx context.Context) error {
	if err := w.persist(ctx, "reach the server", func() error { return identify(ctx, w.server) }); err != nil {
		return err
	}
	if _, taken := w.workspaces.LoadOrStore(w.server.Workspace, true); taken {
		return fmt.Errorf("two tokens belong to the workspace %s: give the worker one", w.server.Workspace)
	}
	return nil
}

// identify checks that a client's token is a worker's in the right workspace, which it fills in.
func identify(ctx context.Context, server *api.Client) error {
	me, err := server.Me(ctx)
	switch {
	case errors.Is(err, errNotIntray):
		return api.Refuse(http.StatusNotFound, "%s is not an Intray server. Check --url.", server.URL)
	case err != nil:
		return err
	case me.Kind != "worker":
		return api.Forbidden("the token is of kind %s: a worker needs one of kind worker", me.Kind)
	case server.Workspace != "" && server.Workspace != me.Workspace:
		return api.Forbidden("the token belongs to the workspace %s, not to %s: change one of them", me.Workspace, server.Workspace)
	}
	server.Workspace = me.Workspace
	return nil
}
