package worker

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/intray/intray/cmd/internal/worker/account"
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/cmd/internal/worker/secret"
	"github.com/intray/intray/cmd/internal/worker/spool"
	"github.com/intray/intray/server/api"
)

const diskRest = time.Minute

// session is one claim, from its first heartbeat to the delivery of its finish.
type session struct {
	*worker

	claim   *api.Claim
	asAgent *api.Client  // holds the session's token
	mask    *secret.Mask // nil if it has no secrets
	lease   *lease
	tree    *process.Tree
	entry   *spool.Entry
	end     context.CancelCauseFunc // ends the agent

	account *account.Account // nil if the runtime has none
	job     *agent.Job       // nil until the checkout is ready
	port    int              // lent to its commands
	landed  string           // the commit with which a merge landed
	pull    *api.PullRequest // that it opened or updated
	saved   saved
	pulse   pulse

	heard chan []api.Answer
	seen  atomic.Pointer[[]string] // the answers that the agent has been told of
	usage atomic.Pointer[api.Usage]
}

// runSession returns when the server has the outcome or, once ctx has ended,
// when the time for farewells is up. It calls freeSlot, perhaps more than once.
func (w *worker) runSession(ctx context.Context, claim *api.Claim, freeSlot func()) {
	defer freeSlot()
	parting, cancel := outlasting(ctx, farewell)
	defer cancel()
	entry, err := spool.Create(w.dir.spool(), w.server.Workspace, claim.ID)
	if err != nil {
		// The disk is at fault, not the task. The slot rests, or it would claim it again at once.
		w.Log.Error("can't run a session", "session", claim.ID, "error", err)
		_, _ = w.server.Finish(parting, claim.ID, api.Finish{Outcome: api.StateReleased, Result: sentence(err)}) // or the lease runs out
		sleep(ctx, diskRest)
		return
	}
	running, end := context.WithCancelCause(ctx)
	defer end(nil)
	s := &session{
		worker: w, claim: claim, entry: entry, end: end, mask: secret.NewMask(claim.Kit),
		asAgent: &api.Client{URL: w.URL, Workspace: w.server.Workspace, Token: claim.Token, HTTP: w.http},
		lease:   newLease(claim.LeaseMS), tree: process.NewTree(w.dir.processes()), heard: make(chan []api.Answer, 1),
	}
	s.seen.Store(new([]string))
	entry.Mask = s.mask
	w.Log.Info("session started", "session", claim.ID, "runtime", claim.Runtime)

	// The lease is renewed to the very end: a tree takes time to die, and a checkpoint to send.
	holding, letGo := context.WithCancel(context.WithoutCancel(ctx))
	var holder sync.WaitGroup
	holder.Go(func() { s.heartbeat(holding) })
	defer holder.Wait()
	defer letGo()
	letSleep := w.stayAwake()
	defer letSleep()

	s.close(s.work(running, parting))
	if ctx.Err() != nil {
		<-w.left // or the task would be kept for this worker
	}
	w.deliver(parting, entry, func() { freeSlot(); letSleep() })
}

// work runs the agent until running ends, saves what it did until parting does,
// and gives the finish.
func (s *session) work(running, parting context.Context) *api.Finish {
	done, err := s.tasks.Take(running, TaskName(s.claim.Item.ID))
	if err != nil {
		return s.finishFor("", err, err)
	}
	defer done()

	var companions sync.WaitGroup
	companions.Go(func() { s.watchLease(running) })
	companions.Go(func() { s.streamLog(running, s.entry) })
	output, err := s.run(running, &companions)
	finish := s.finishFor(output, err, context.Cause(running))
	s.end(nil)
	companions.Wait()
	if s.job == nil {
		return finish
	}

	// Both are on disk before anything waits for the server.
	proposes := finish != nil && finish.Outcome == api.StateDone && s.usesPulls() && s.settle(parting)
	s.checkpoint(parting)
	_ = s.entry.Record(s.saved.mark(finish)) // close tries again
	s.uploadCheckpoint(parting)
	if s.saved.mark(finish) == nil {
		return nil
	}
	if !errors.Is(context.Cause(running), errStopped) { // which has ended the session's token
		s.uploadArtifacts(parting)
	}
	warning := s.saved.warning()
	if proposes && warning == "" {
		warning = s.proposeTurn(parting, finish)
	}
	if warning != "" {
		s.warn(parting, finish, warning)
	}
	return finish
}

func (s *session) run(ctx context.Context, companions *sync.WaitGroup) (string, error) {
	if !s.consents(s.claim.Project, s.claim.Consent) {
		return "", s.decline(ctx, sentence(errNoConsent))
	}
	if name, found := s.unagreed(s.claim.Kit); found {
		return "", s.decline(ctx, fmt.Sprintf("The worker's owner hasn't agreed to the connector %.80s.", name))
	}
	port, giveBack, err := s.lendPort(ctx)
	if err != nil {
		return "", err
	}
	defer giveBack()
	if s.port = port; s.claim.Merge != nil {
		return "", s.merge(ctx)
	}
	return s.runAgent(ctx, companions)
}

// decline gives back a task that the server handed out by an older status.
func (s *session) decline(ctx context.Context, cause string) error {
	s.reportNow(ctx)
	sleep(ctx, claimPace)
	return release(cause)
}

func (s *session) runAgent(ctx context.Context, companions *sync.WaitGroup) (string, error) {
	runtime, ok := s.runtimes()[s.claim.Runtime]
	if !ok {
		return "", fmt.Errorf("the worker no longer has the runtime %q. Install it again, or give the task another", s.claim.Runtime)
	}
	if err := s.pickAccount(ctx); err != nil {
		return "", err
	}
	job, err := s.prepare(ctx)
	if err != nil {
		return "", err
	}
	unequip, err := s.equip(ctx, &job)
	defer unequip()
	if err != nil {
		return "", err
	}
	answered, turnEnded := make(chan struct{}, 1), make(chan struct{}, 1)
	job.Answered, job.TurnEnded = answered, func() { offer(turnEnded, struct{}{}) }
	s.job = &job

	files := &attachments{named: []string{s.claim.Brief}, have: map[string]api.File{}}
	if tokenRefused := s.fetchAttachments(ctx, files); tokenRefused {
		// A copy of the claim, such as a proxy's retry, has replaced it. The agent could neither ask nor hear.
		return "", release("The server doesn't take the session's token, so the agent was not started.")
	}
	companions.Go(func() { s.relay(ctx, files, answered) })
	companions.Go(func() { s.keepSaving(ctx, turnEnded) })
	companions.Go(func() { s.watchAgent(ctx) })
	output, err := runtime.Run(ctx, job)
	return output, s.blameAccount(ctx, err)
}

// close puts the finish, which is nil for a fenced session, on disk.
func (s *session) close(finish *api.Finish) {
	if finish == nil {
		s.note("The task has moved on, so this session's agent was ended.", nil)
	} else {
		s.Log.Info("session ended", "session", s.claim.ID, "outcome", finish.Outcome, "cause", api.Clip(finish.Result, maxCause))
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
	s.Log.Info(s.mask.Log(text), "session", s.claim.ID)
}

// redact keeps the session's secrets and token from the workspace's readers, some of whom may not write.
func (s *session) redact(text string) string {
	if text = s.mask.Text(text); s.claim.Token == "" {
		return text
	}
	return strings.ReplaceAll(text, s.claim.Token, "[token]")
}
