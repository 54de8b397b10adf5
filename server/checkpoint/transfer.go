package checkpoint

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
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

var (
	commitID    = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
	errTooLarge = api.Refuse(http.StatusRequestEntityTooLarge,
		"A checkpoint may have at most %d MiB. Have git ignore the large files.", api.MaxCheckpoint>>20)
)

// writable is the states in which a session may still upload: its work is worth
// keeping after a stop, and a lost one can be taken back.
var writable = []api.State{api.StateRunning, api.StateStopped, api.StateLost}

// Put replaces the checkpoint of a session's task. The size is as announced, so
// that a refusal needn't wait for the bytes, or negative if unknown.
func (s *Service) Put(ctx context.Context, who auth.Principal, session string, in api.Checkpoint, content io.Reader) error {
	if err := access.Check(who, access.Work); err != nil {
		return err
	}
	task, epoch, err := fence(ctx, s.Pool, who, session, writable...)
	switch {
	case err != nil:
		return err
	case in.Size > api.MaxCheckpoint:
		return errTooLarge
	case !commitID.MatchString(in.Commit) || in.Base != "" && !commitID.MatchString(in.Base):
		return api.Invalid("Name the snapshot with ?commit=, and any commit that it builds on with ?base=, as full ids in lower case.")
	}
	q, id := checkpointdb.New(s.Pool), db.NewID()
	err = q.CheckpointBegin(ctx, checkpointdb.CheckpointBeginParams{WorkspaceID: who.WorkspaceID, ID: id, Epoch: epoch, Base: in.Base, Commit: in.Commit})
	if err != nil {
		return fmt.Errorf("begin a checkpoint: %w", err)
	}
	size, err := s.receive(ctx, who.WorkspaceID, id, content)
	if err == nil {
		err = s.finish(ctx, who, session, id, size)
	}
	if err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abandonTimeout)
		defer cancel()
		_ = q.CheckpointAbandon(ctx, who.WorkspaceID, id) // Run deletes what this can't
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

// finish makes an upload the task's checkpoint. It goes through the ledger, so no claim can come between the fence and the write.
func (s *Service) finish(ctx context.Context, who auth.Principal, session, id string, size int64) error {
	var task string
	_, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[struct{}]{
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			task, _, err = fence(ctx, b.DB, who, session, writable...)
			return err
		},
		Decide: func(b *ledger.Batch) (struct{}, error) {
			b.Effect(func(ctx context.Context) error {
				q := checkpointdb.New(b.DB)
				return errors.Join(q.CheckpointDelete(ctx, b.WorkspaceID, task), q.CheckpointFinish(ctx, task, size, b.WorkspaceID, id))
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

// fence refuses a session unless it is this worker's, its task's latest, and in one of the states.
func fence(ctx context.Context, conn checkpointdb.DBTX, worker auth.Principal, session string, states ...api.State) (task string, epoch int, err error) {
	task, epoch = item.SplitSessionID(session)
	row, err := checkpointdb.New(conn).SessionGet(ctx, worker.WorkspaceID, task, epoch)
	switch {
	case db.Missing(err):
		err = api.NotFound("session", session)
	case err != nil:
		err = fmt.Errorf("read a session: %w", err)
	case row.WorkerID != worker.ID:
		err = api.Forbidden("Another worker claimed this session. A worker reaches only the checkpoints of its own.")
	case row.Overtaken || !slices.Contains(states, api.State(row.State)):
		err = api.Conflict("This session is over (%s), so the task's checkpoint is no longer its own.", row.State)
	}
	return task, epoch, err
}
