package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/cmd/internal/worker/spool"
	"github.com/intray/intray/server/api"
)

// unsent stands for a commit that no snapshot has, so that the next one is uploaded.
const unsent = "unsent"

// saved is where a session's checkpoints stand. One goroutine at a time uses it.
type saved struct {
	commit     string // of the last that was spooled, or that the server had
	changes    bool   // whether the last snapshot differs from its base
	same       bool   // whether its files are the base's all the same
	trouble    string // why the last one doesn't hold all the work
	unrestored string // why the session didn't start from the server's
}

func (s saved) warning() string { return strings.TrimSpace(s.unrestored + " " + s.trouble) }

// mark says in a finish, which may be nil, whether the checkpoint lacks anything.
func (s saved) mark(finish *api.Finish) *api.Finish {
	if finish != nil {
		finish.Unsaved = s.warning() != ""
	}
	return finish
}

// checkOut gives the task's checkout, brought up to the server's checkpoint if that is newer.
func (s *session) checkOut(ctx context.Context) (checkout.Checkout, error) {
	task, latest := TaskName(s.claim.Item.ID), s.claim.Checkpoint
	dir, err := s.checkouts.Prepare(ctx, task, s.claim.Project)
	if err != nil || latest == nil {
		return dir, err
	}
	if s.saved.commit = latest.Commit; latest.Epoch <= dir.Epoch() {
		return dir, nil
	}

	kept, err := s.restore(ctx, task)
	switch {
	case errors.Is(err, checkout.ErrUnusable):
		s.saved.unrestored = "This session started without the task's earlier work, whose checkpoint couldn't be restored."
		s.saved.commit = "" // so that it stands until there is new work
		s.note(s.saved.unrestored, err)
		return dir, nil
	case err != nil:
		return dir, err
	case kept != "":
		s.note(fmt.Sprintf("Restored the task's checkpoint. What this worker had before is kept in its cache as %s.", kept), nil)
	default:
		s.note("Restored the task's checkpoint.", nil)
	}
	s.saved.commit = unsent                                // a person's checkpoint comes with no diff
	return s.checkouts.Prepare(ctx, task, s.claim.Project) // for the instructions of the restored base
}

func (s *session) restore(ctx context.Context, task string) (kept string, err error) {
	err = s.withBundle(ctx, s.getCheckpoint, func(bundle io.Reader) (err error) {
		kept, err = s.checkouts.Restore(ctx, task, s.claim.Project, bundle)
		return err
	})
	return kept, err
}

func (s *session) getCheckpoint(ctx context.Context, to io.Writer) error {
	return untilRetaken(http.StatusConflict, s.server.GetCheckpoint(ctx, s.claim.ID, to))
}

// withBundle downloads a checkpoint to a file that lasts as long as use does.
func (w *worker) withBundle(ctx context.Context, get func(context.Context, io.Writer) error, use func(io.Reader) error) error {
	bundle, err := os.CreateTemp(w.dir.spool(), "restore")
	if err != nil {
		return fmt.Errorf("make room for the task's checkpoint: %w", err)
	}
	defer bundle.Close()
	_ = os.Remove(bundle.Name()) // it lasts while it is open

	var size int64
	err = w.insist(ctx, "fetch a checkpoint", func() error {
		to := io.NewOffsetWriter(bundle, 0)
		err := get(ctx, checkout.Bounded(to, api.MaxCheckpoint))
		size, _ = to.Seek(0, io.SeekCurrent) // which can't fail
		return err
	})
	if err != nil {
		return fmt.Errorf("the worker couldn't fetch the task's checkpoint: %w", err)
	}
	return use(io.NewSectionReader(bundle, 0, size))
}

// keepSaving saves the agent's work at the end of each turn, and as time passes, until ctx ends.
func (s *session) keepSaving(ctx context.Context, turnEnded <-chan struct{}) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-turnEnded:
			s.uploadArtifacts(ctx)
		case <-time.After(s.CheckpointEvery):
		}
		s.checkpoint(ctx)
		s.uploadCheckpoint(ctx)
	}
}

// checkpoint spools the state of the checkout, if that has changed.
func (s *session) checkpoint(ctx context.Context) {
	var snap checkout.Snapshot
	err := s.entry.PutCheckpoint(func(bundle, diff io.Writer) (_ *spool.Draft, err error) {
		var written bool
		if snap, written, err = s.checkouts.Save(ctx, s.job.Checkout, s.saved.commit, bundle, diff, api.MaxCheckpoint); !written {
			return nil, err
		}
		return &spool.Draft{Base: snap.Base, Commit: snap.Commit, Alone: snap.Alone}, nil
	})
	if err != nil {
		s.unsaved(ctx, err)
		return
	}
	s.saved.same = snap.Same
	if s.saved.changes = snap.Commit != snap.Base; s.saved.changes || s.saved.commit != "" {
		s.saved.commit = snap.Commit
	}
	if len(snap.LeftOut) == 0 {
		s.saved.trouble = ""
		return
	}
	s.troubled(fmt.Sprintf("The checkpoint leaves out repositories within the checkout (%.200s), which are only on the worker, in %s.",
		strings.Join(snap.LeftOut, ", "), s.job.Checkout.Dir))
}

// uploadCheckpoint leaves the checkpoint in the spool only if ctx ends first.
func (s *session) uploadCheckpoint(ctx context.Context) {
	if err := s.sendCheckpoint(ctx, s.entry); err != nil && ctx.Err() == nil {
		s.saved.commit = unsent
		s.unsaved(ctx, err)
	}
}

func (w *worker) sendCheckpoint(ctx context.Context, entry *spool.Entry) error {
	err := w.insist(ctx, "send a checkpoint", func() error { return entry.SendCheckpoint(ctx, w.server) })
	if err == nil {
		if err := w.insist(ctx, "send a diff", func() error { return entry.SendDiff(ctx, w.server) }); err != nil {
			w.Log.Warn("a checkpoint has no diff", "session", entry.Session, "error", err)
		}
	}
	if ctx.Err() == nil {
		_ = entry.DropCheckpoint() // the checkout still has the work
	}
	return err
}

func (s *session) unsaved(ctx context.Context, cause error) {
	if ctx.Err() == nil {
		s.troubled(fmt.Sprintf("The latest work is only on the worker, in %s. %s", s.job.Checkout.Dir, sentence(cause)))
	}
}

// troubled logs a trouble once, however long it lasts.
func (s *session) troubled(text string) {
	if s.saved.trouble != text {
		s.saved.trouble = text
		s.note(text, nil)
	}
}
