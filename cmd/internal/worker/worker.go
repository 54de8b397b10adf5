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

	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/cmd/internal/worker/spool"
	"github.com/intray/intray/cmd/internal/worker/turns"
	"github.com/intray/intray/server/api"
)

type worker struct {
	Config

	dir       dataDir
	server    *api.Client
	checkouts *checkout.Store
	halt      context.CancelCauseFunc // ends Run with an error

	// tasks holds back a task's next session until its last one has gone.
	tasks turns.Keyed
	// outOfTouch counts the sessions that the server may have given up: those
	// suspended, and those with a finish to deliver.
	outOfTouch atomic.Int32
}

// Run claims and runs sessions until ctx ends. It then ends the agents, gives
// their sessions back and returns nil. It waits for a server that can't be
// reached, and returns an error if the server refuses its token.
func Run(ctx context.Context, config Config) error {
	config, err := config.settled()
	if err != nil {
		return err
	}
	dir, err := openDataDir(config.DataDir)
	if err != nil {
		return err
	}
	defer dir.lock.Close()
	if err := process.EndLeftovers(dir.processes()); err != nil {
		config.Log.Warn("an earlier worker's agents are still running", "error", err)
	}

	working, halt := context.WithCancelCause(ctx)
	defer halt(nil)
	w := &worker{
		Config: config, dir: dir, halt: halt,
		server:    &api.Client{URL: config.URL, Workspace: config.Workspace, Token: config.Token, HTTP: &http.Client{Transport: newTransport()}},
		checkouts: &checkout.Store{Dir: dir.root, Policy: config.repoPolicy(), Env: config.Env},
	}
	defer w.server.HTTP.CloseIdleConnections()

	var sessions sync.WaitGroup
	halt(w.work(working, &sessions))
	sessions.Wait()
	if cause := context.Cause(working); !errors.Is(cause, context.Cause(ctx)) {
		return cause
	}
	return nil
}

// work returns the reason that it can't go on.
func (w *worker) work(ctx context.Context, sessions *sync.WaitGroup) error {
	if err := w.introduce(ctx); err != nil {
		return err
	}
	leftovers, err := spool.Leftovers(w.dir.spool())
	if err != nil {
		return err
	}
	for _, entry := range leftovers {
		w.deliver(ctx, entry)
	}
	w.Log.Info("worker ready", "workspace", w.server.Workspace, "slots", w.Slots, "permit", w.Permit, "runtimes", w.offer().Runtimes)

	slots := make(chan struct{}, w.Slots)
	for {
		select {
		case slots <- struct{}{}:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		claim, err := w.claim(ctx)
		if err != nil {
			return err
		}
		sessions.Go(func() {
			w.runSession(ctx, claim)
			<-slots
		})
	}
}

// introduce waits for the server, and checks that the token is a worker's in
// the right workspace.
func (w *worker) introduce(ctx context.Context) error {
	var me api.Identity
	err := w.persist(ctx, "reach the server", func() (err error) {
		me, err = w.server.Me(ctx)
		if errors.Is(err, errNotIntray) {
			return api.Refuse(http.StatusNotFound, "%s is not an Intray server. Check --url.", w.URL)
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case me.Kind != "worker":
		return fmt.Errorf("the token is of kind %s: a worker needs one of kind worker", me.Kind)
	case w.Workspace != "" && w.Workspace != me.Workspace:
		return fmt.Errorf("the token belongs to the workspace %s, not to %s: change one of them", me.Workspace, w.Workspace)
	}
	w.server.Workspace = me.Workspace
	return nil
}
