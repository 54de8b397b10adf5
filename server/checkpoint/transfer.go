package checkpoint

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/checkpointdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

// chunkSize is all of a checkpoint that a transfer has in memory. It holds no
// database connection while it waits for the next piece.
const chunkSize = 512 << 10

const abandonTimeout = 10 * time.Second

var errTooLarge = api.Refuse(http.StatusRequestEntityTooLarge,
	"A checkpoint may have at most %d MiB. Have git ignore the large files.", api.MaxCheckpoint>>20)

// Put replaces the checkpoint of a session's task. The size is as announced, so
// that a refusal needn't wait for the bytes, or negative if unknown.
func (s *Service) Put(ctx context.Context, who auth.Principal, session string, in api.Checkpoint, content io.Reader) error {
	if err := access.Check(who, access.Work); err != nil {
		return err
	}
	task, epoch, err := fence(ctx, s.Pool, who, session, true)
	if err != nil {
		return err
	}
	return s.store(ctx, who, task, in, content, func(b *ledger.Batch) error {
		// The board is asked, since the task may have passed on within this very batch.
		if it := b.Items[task]; it.Epoch != epoch || !it.Running(epoch) && it.Reviewed != "" {
			return api.Conflict("This session is over, so the task's checkpoint is no longer its own.")
		}
		return nil
	})
}

// store receives a checkpoint, and makes it the task's if admit lets it. That
// goes through the ledger, so no claim can come between the two.
func (s *Service) store(ctx context.Context, who auth.Principal, task string, in api.Checkpoint, content io.Reader, admit func(*ledger.Batch) error) error {
	switch {
	case in.Size > api.MaxCheckpoint:
		return errTooLarge
	case in.Commit == "" || item.CheckCommits(in.Commit, in.Base) != nil:
		return api.Invalid("Name the snapshot with ?commit=, and any commit that it builds on with ?base=, as full ids in lower case.")
	}
	q, id := checkpointdb.New(s.Pool), db.NewID()
	if err := q.CheckpointBegin(ctx, who.WorkspaceID, id, in.Base, in.Commit); err != nil {
		return fmt.Errorf("begin a checkpoint: %w", err)
	}
	size, err := s.receive(ctx, who.WorkspaceID, id, content)
	if err == nil {
		err = s.finish(ctx, who, checkpointdb.CheckpointFinishParams{WorkspaceID: who.WorkspaceID, ID: id, ItemID: task, Size: size}, admit)
	}
	if err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abandonTimeout)
		defer cancel()
		_ = q.CheckpointAbandon(ctx, who.WorkspaceID, id) // retention deletes what this can't
		return err
	}
	s.Announce(who.WorkspaceID, task)
	return nil
}

func (s *Service) receive(ctx context.Context, workspaceID, id string, content io.Reader) (size int64, err error) {
	var chunk bytes.Buffer
	for n := 0; size == int64(n)*chunkSize; n++ {
		chunk.Reset()
		if _, err := chunk.ReadFrom(io.LimitReader(content, chunkSize)); err != nil {
			return 0, api.Refuse(http.StatusRequestTimeout, "The checkpoint did not arrive whole. Send it again.")
		}
		if size += int64(chunk.Len()); size > api.MaxCheckpoint {
			return 0, errTooLarge
		}
		if err := checkpointdb.New(s.Pool).ChunkAdd(ctx, workspaceID, id, n, chunk.Bytes()); err != nil {
			return 0, fmt.Errorf("store a checkpoint's bytes: %w", err)
		}
	}
	return size, nil
}

func (s *Service) finish(ctx context.Context, who auth.Principal, upload checkpointdb.CheckpointFinishParams, admit func(*ledger.Batch) error) error {
	_, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[struct{}]{
		Items: []string{upload.ItemID},
		Decide: func(b *ledger.Batch) (struct{}, error) {
			if err := admit(b); err != nil {
				return struct{}{}, err
			}
			upload.Epoch = b.Items[upload.ItemID].Epoch
			b.Effect(func(ctx context.Context) error {
				q := checkpointdb.New(b.DB)
				return errors.Join(q.CheckpointDelete(ctx, b.WorkspaceID, upload.ItemID), q.CheckpointFinish(ctx, upload))
			})
			return struct{}{}, nil
		},
	})
	return err
}

// Copy writes a checkpoint's bytes to w. It fails if a newer one takes its place meanwhile.
func (s *Service) Copy(ctx context.Context, stored Stored, w io.Writer) error {
	for n, left := 0, stored.Size; left > 0; n++ {
		chunk, err := checkpointdb.New(s.Pool).ChunkGet(ctx, stored.workspaceID, stored.id, n)
		if db.Missing(err) {
			return api.Conflict("A newer checkpoint has replaced this one. Fetch it again.")
		}
		if err != nil {
			return fmt.Errorf("read a checkpoint's bytes: %w", err)
		}
		if _, err := w.Write(chunk); err != nil {
			return api.Refuse(http.StatusRequestTimeout, "The checkpoint could not be sent. Fetch it again.")
		}
		left -= int64(len(chunk))
	}
	return nil
}

// fence refuses a session unless it is this worker's, its task's latest, and not over. A lost one can
// be taken back, and a stopped one's work is worth writing until its worker has said its last.
func fence(ctx context.Context, conn checkpointdb.DBTX, worker auth.Principal, session string, writing bool) (task string, epoch int, err error) {
	task, epoch = item.SplitSessionID(session)
	row, err := checkpointdb.New(conn).SessionGet(ctx, worker.WorkspaceID, task, epoch)
	states := []api.State{api.StateRunning, api.StateLost}
	if writing {
		states = append(states, api.StateStopped)
	}
	switch {
	case db.Missing(err):
		err = api.NotFound("session", session)
	case err != nil:
		err = fmt.Errorf("read a session: %w", err)
	case row.WorkerID != worker.ID:
		err = api.Forbidden("Another worker claimed this session. A worker reaches only the checkpoints of its own.")
	case writing && row.Runtime == api.RuntimeMerge:
		err = api.Conflict("A merge lands the checkpoint as it was reviewed, and can't replace it.")
	case row.Overtaken || !slices.Contains(states, api.State(row.State)) || row.Reported:
		err = api.Conflict("This session is over (%s), so the task's checkpoint is no longer its own.", row.State)
	}
	return task, epoch, err
}
