package worker

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/cmd/internal/worker/spool"
	"github.com/intray/intray/server/api"
)

const diskRest = time.Minute

// session is one claim, from its first heartbeat to the delivery of its finish.
type session struct {
	*worker

	claim    *api.Claim
	lease    *lease
	tree     *process.Tree
	entry    *spool.Entry
	answered chan struct{}
	end      context.CancelCauseFunc // ends the agent
}

// runSession returns when the server has the outcome or, once ctx has ended,
// when the time for farewells is up.
func (w *worker) runSession(ctx context.Context, claim *api.Claim) {
	entry, err := spool.Create(w.dir.spool(), claim.ID)
	if err != nil {
		// The disk is at fault, not the task. The slot rests, or it would claim it again at once.
		w.Log.Error("can't run a session", "session", claim.ID, "error", err)
		_, _ = w.server.Finish(ctx, claim.ID, api.Finish{Outcome: api.StateReleased, Result: sentence(err)}) // or the lease runs out
		sleep(ctx, diskRest)
		return
	}
	running, end := context.WithCancelCause(ctx)
	defer end(nil)
	s := &session{
		worker: w, claim: claim, entry: entry, end: end,
		lease: newLease(claim.LeaseMS), tree: process.NewTree(w.dir.processes()), answered: make(chan struct{}, 1),
	}
	w.Log.Info("session started", "session", claim.ID, "runtime", claim.Runtime)

	// The lease is renewed to the very end: a tree takes time to die, and a log to send.
	holding, letGo := context.WithCancel(context.WithoutCancel(ctx))
	var holder, companions sync.WaitGroup
	holder.Go(func() { s.heartbeat(holding) })
	defer holder.Wait()
	defer letGo()

	companions.Go(func() { s.watchLease(running) })
	companions.Go(func() { w.streamLog(running, entry) })
	output, err := s.runAgent(running)
	finish := finishFor(s.redact(output), err, context.Cause(running))

	end(nil)
	companions.Wait()
	s.close(finish)
	delivering, cancel := outlasting(ctx, farewell)
	defer cancel()
	w.deliver(delivering, entry)
}

func (s *session) runAgent(ctx context.Context) (string, error) {
	runtime, ok := s.runtimes()[s.claim.Runtime]
	if !ok {
		return "", fmt.Errorf("the worker no longer has the runtime %q. Install it again, or give the task another", s.claim.Runtime)
	}
	task := taskName(s.claim.Item.ID)
	done, err := s.tasks.Take(ctx, task)
	if err != nil {
		return "", err
	}
	defer done()

	job := agent.Job{
		Item: s.claim.Item.ID, Brief: s.claim.Brief,
		Server: &api.Client{URL: s.URL, Workspace: s.server.Workspace, Token: s.claim.Token},
		Env:    agentEnv(s.Env, s.PassEnv), Permit: s.Permit, Hidden: []string{s.dir.root},
		Tree: s.tree, Answered: s.answered, Log: func(text string) { s.entry.Log(s.redact(text)) },
	}
	for _, path := range s.Hide {
		job.Hidden = append(job.Hidden, resolve(path))
	}
	if job.Checkout, err = s.checkouts.Prepare(ctx, task, s.claim.Project); err != nil {
		return "", err
	}
	if job.StateDir, err = s.dir.state(job.Checkout.Dir); err != nil {
		return "", err
	}
	if job.Checkout.Branch != "" {
		job.Log(fmt.Sprintf("Working on the branch %s in %s.", job.Checkout.Branch, job.Checkout.Dir))
	}
	return runtime.Run(ctx, job)
}

// close puts the finish, which is nil for a fenced session, on disk.
func (s *session) close(finish *api.Finish) {
	if finish == nil {
		s.note("The task has moved on, so this session's agent was ended.", nil)
	} else {
		finish.Result = s.redact(finish.Result)
		s.Log.Info("session ended", "session", s.claim.ID, "outcome", finish.Outcome, "cause", finish.Result)
	}
	if err := s.entry.Close(finish); err != nil {
		s.Log.Error("can't write to the spool", "session", s.claim.ID, "error", err)
	}
}

// note tells both logs what the worker did, and what went wrong with it.
func (s *session) note(text string, err error) {
	if err != nil {
		text += " " + sentence(err)
	}
	s.entry.Log(text)
	s.Log.Info(text, "session", s.claim.ID)
}

// redact keeps the session's token from the workspace's readers, some of whom may not write.
func (s *session) redact(text string) string {
	if s.claim.Token == "" {
		return text
	}
	return strings.ReplaceAll(text, s.claim.Token, "[token]")
}
