// Package desk keeps a person's own copies of tasks' work. They lie in the data
// directory, so no clone of the person's is ever touched.
package desk

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/intray/intray/cmd/internal/worker"
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/server/api"
)

// Copy is one task's work on this machine.
type Copy struct {
	checkout.Checkout

	Task api.Item

	server  *api.Client
	store   *checkout.Store
	project *api.Project
	lock    *flock.Flock
	synced  struct{ Theirs, Ours string } // the commits of the checkpoint and of this copy when they last agreed
}

// Open finds the task's copy in dir, or starts one from the base branch. Other
// commands wait until it is closed.
func Open(ctx context.Context, server *api.Client, dir, id string) (*Copy, error) {
	c := &Copy{server: server, lock: flock.New(filepath.Join(dir, "desk.lock"))}
	c.store = &checkout.Store{Dir: dir, Scope: server.Workspace, Policy: checkout.Policy{Local: true}, Env: os.Environ()}
	var err error
	if c.Task, err = server.Get(ctx, id); err != nil {
		return nil, err
	}
	if c.Task.Kind != api.KindTask {
		return nil, fmt.Errorf("%s is a %s, and only a task has work", c.Task.ID, c.Task.Kind)
	}
	projects, err := server.Projects(ctx)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(projects, func(p api.Project) bool { return p.Slug == c.Task.Project }); i >= 0 {
		c.project = &projects[i]
	}
	if err := errors.Join(os.MkdirAll(dir, 0o700), c.lock.Lock()); err != nil {
		return nil, err
	}
	if c.Checkout, err = c.store.Prepare(ctx, worker.TaskName(c.Task.ID), c.project); err == nil && c.project != nil {
		err = c.store.KeepOut(c.Checkout, c.project.Copy)
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	if c.Epoch() > 0 { // or the directory is new, whatever was there before
		agent.ReadJSON(c.Dir+".synced", &c.synced)
	}
	return c, nil
}

// Close lets other commands go on.
func (c *Copy) Close() error { return c.lock.Close() }

// Bring updates the copy to the task's checkpoint. If both have changed, it does so
// only if told to replace, and gives the ref that now holds the person's changes.
func (c *Copy) Bring(ctx context.Context, replace bool) (kept string, err error) {
	theirs, err := c.latest(ctx)
	if err != nil || theirs == c.synced.Theirs || theirs == "" {
		return "", err
	}
	_, changed, err := c.save(ctx, io.Discard)
	if err != nil {
		return "", err
	}
	if changed && !replace {
		return "", c.diverged()
	}
	var bundle bytes.Buffer
	if err := c.server.DownloadCheckpoint(ctx, c.Task.ID, checkout.Bounded(&bundle, api.MaxCheckpoint)); err != nil {
		return "", err
	}
	if kept, err = c.store.Restore(ctx, worker.TaskName(c.Task.ID), c.project, &bundle); err != nil {
		return "", err
	}
	if !changed {
		kept = ""
	}
	ours, _, err := c.save(ctx, io.Discard)
	if err != nil {
		return kept, err
	}
	return kept, c.agree(theirs, ours.Commit)
}

// Send makes the person's changes, committed or not, the task's checkpoint. It
// reports whether there were any.
func (c *Copy) Send(ctx context.Context) (bool, error) {
	var bundle bytes.Buffer
	snap, changed, err := c.save(ctx, &bundle)
	if err != nil || !changed {
		return false, err
	}
	if len(snap.LeftOut) > 0 {
		return false, fmt.Errorf("a checkpoint can't hold the repositories %q: move them out of %s, or ignore them", snap.LeftOut, c.Dir)
	}
	theirs, err := c.latest(ctx)
	if err != nil {
		return false, err
	}
	if theirs != c.synced.Theirs && theirs != snap.Commit {
		return false, c.diverged()
	}
	upload := api.Checkpoint{Base: snap.Base, Commit: snap.Commit, Size: int64(bundle.Len())}
	if snap.Alone {
		upload.Base = ""
	}
	if err := c.server.UploadCheckpoint(ctx, c.Task.ID, upload, &bundle); err != nil {
		return false, err
	}
	return true, c.agree(snap.Commit, snap.Commit)
}

// latest gives the commit of the task's checkpoint, if it has one.
func (c *Copy) latest(ctx context.Context) (string, error) {
	checkpoint, err := c.server.TaskCheckpoint(ctx, c.Task.ID)
	if api.StatusOf(err) == http.StatusNotFound {
		return "", nil
	}
	return checkpoint.Commit, err
}

func (c *Copy) save(ctx context.Context, bundle io.Writer) (snap checkout.Snapshot, changed bool, err error) {
	return c.store.Save(ctx, c.Checkout, c.synced.Ours, bundle, io.Discard, api.MaxCheckpoint)
}

func (c *Copy) agree(theirs, ours string) error {
	c.synced.Theirs, c.synced.Ours = theirs, ours
	return errors.Join(agent.WriteJSON(c.Dir+".synced", c.synced), c.MarkUsed(1))
}

func (c *Copy) diverged() error {
	return fmt.Errorf("both you and the task have changed the work, so %s is left as it is. "+
		"`intray checkout %s --replace` brings the task's, and keeps yours as a commit that you can merge", c.Dir, c.Task.ID)
}
