package spool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/intray/intray/server/api"
)

// checkpointPrefix starts the name of an entry's unsent checkpoint, which goes
// on with its commit, a dash and its base.
const checkpointPrefix = "checkpoint-"

// PutCheckpoint stores what write writes, in place of any unsent checkpoint,
// unless write describes none. It must not be called during a send.
func (e *Entry) PutCheckpoint(write func(io.Writer) (*api.Checkpoint, error)) error {
	draft, err := os.CreateTemp(e.dir, "draft")
	if err != nil {
		return fmt.Errorf("spool the checkpoint: %w", err)
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	checkpoint, err := write(draft)
	if err != nil || checkpoint == nil {
		return err
	}
	if err := errors.Join(draft.Sync(), e.DropCheckpoint()); err != nil {
		return fmt.Errorf("spool the checkpoint: %w", err)
	}
	return os.Rename(draft.Name(), e.path(checkpointPrefix+checkpoint.Commit+"-"+checkpoint.Base))
}

// SendCheckpoint sends the checkpoint, if there is one, and then drops it.
func (e *Entry) SendCheckpoint(ctx context.Context, server *api.Client) error {
	name := e.checkpoint()
	if name == "" {
		return nil
	}
	file, err := os.Open(e.path(name))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	commit, base, _ := strings.Cut(strings.TrimPrefix(name, checkpointPrefix), "-")
	if err := server.PutCheckpoint(ctx, e.Session, api.Checkpoint{Base: base, Commit: commit, Size: info.Size()}, file); err != nil {
		return err
	}
	return e.DropCheckpoint()
}

// DropCheckpoint forgets the unsent checkpoint, if there is one.
func (e *Entry) DropCheckpoint() error {
	if name := e.checkpoint(); name != "" {
		return os.Remove(e.path(name))
	}
	return nil
}

func (e *Entry) checkpoint() string {
	files, _ := os.ReadDir(e.dir) // what can't be listed can't be sent
	for _, file := range files {
		if strings.HasPrefix(file.Name(), checkpointPrefix) {
			return file.Name()
		}
	}
	return ""
}
