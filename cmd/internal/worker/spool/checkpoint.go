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

// These start the names of an entry's unsent checkpoint and of its diff, which go
// on with the commit, a dash and the base.
const (
	checkpointPrefix = "checkpoint-"
	diffPrefix       = "diff-"
)

// Draft describes a checkpoint that has been written.
type Draft struct {
	Base, Commit string
	Alone        bool // the bundle holds the base too
}

// PutCheckpoint stores what write writes, in place of any unsent checkpoint,
// unless write describes none. It must not be called during a send.
func (e *Entry) PutCheckpoint(write func(bundle, diff io.Writer) (*Draft, error)) error {
	var files [2]*os.File
	for i := range files {
		file, err := os.CreateTemp(e.dir, "draft")
		if err != nil {
			return fmt.Errorf("spool the checkpoint: %w", err)
		}
		defer os.Remove(file.Name())
		defer file.Close()
		files[i] = file
	}
	bundle, diff := files[0], files[1]
	draft, err := write(bundle, diff)
	if err != nil || draft == nil {
		return err
	}
	if err := errors.Join(bundle.Sync(), diff.Sync(), e.DropCheckpoint()); err != nil {
		return fmt.Errorf("spool the checkpoint: %w", err)
	}
	name := checkpointPrefix + draft.Commit + "-"
	if !draft.Alone {
		name += draft.Base
	}
	return errors.Join(os.Rename(bundle.Name(), e.path(name)), os.Rename(diff.Name(), e.path(diffPrefix+draft.Commit+"-"+draft.Base)))
}

// SendCheckpoint sends the checkpoint, if there is one, and then drops it.
func (e *Entry) SendCheckpoint(ctx context.Context, server *api.Client) error {
	return e.sendFile(checkpointPrefix, func(base, commit string, size int64, body io.Reader) error {
		return server.PutCheckpoint(ctx, e.Session, api.Checkpoint{Base: base, Commit: commit, Size: size}, body)
	})
}

// SendDiff does the same for its diff.
func (e *Entry) SendDiff(ctx context.Context, server *api.Client) error {
	return e.sendFile(diffPrefix, func(base, commit string, size int64, body io.Reader) error {
		return server.PutDiff(ctx, e.Session, api.DiffUpload{Base: base, Commit: commit, Size: size}, body)
	})
}

func (e *Entry) sendFile(prefix string, send func(base, commit string, size int64, body io.Reader) error) error {
	name := e.find(prefix)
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
	commit, base, _ := strings.Cut(strings.TrimPrefix(name, prefix), "-")
	if err := send(base, commit, info.Size(), file); err != nil {
		return err
	}
	return os.Remove(file.Name())
}

// DropCheckpoint forgets the unsent checkpoint and diff, if there are any.
func (e *Entry) DropCheckpoint() (err error) {
	for _, prefix := range []string{diffPrefix, checkpointPrefix} {
		if name := e.find(prefix); name != "" {
			err = errors.Join(err, os.Remove(e.path(name)))
		}
	}
	return err
}

func (e *Entry) find(prefix string) string {
	files, _ := os.ReadDir(e.dir) // what can't be listed can't be sent
	for _, file := range files {
		if strings.HasPrefix(file.Name(), prefix) {
			return file.Name()
		}
	}
	return ""
}
