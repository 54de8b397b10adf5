package server_test

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
)

var snapshot = api.Checkpoint{Base: strings.Repeat("a", 40), Commit: strings.Repeat("b", 40)}

func putCheckpoint(t *testing.T, worker *api.Client, claim *api.Claim, content string) error {
	t.Helper()
	in := snapshot
	in.Size = int64(len(content))
	return worker.PutCheckpoint(t.Context(), claim.ID, in, strings.NewReader(content))
}

func (w world) checkpointBytes() (size int) {
	require.NoError(w.t, w.Pool.QueryRow(w.t.Context(), "SELECT coalesce(sum(length(data)), 0) FROM checkpoint_chunks").Scan(&size))
	return size
}

func TestACheckpointPassesToTheNextWorkerAndAFencedOneChangesNothing(t *testing.T) {
	w := startFleet(t)
	frozen, next, task := w.Worker(), w.secondReplica().Worker(), w.task("Edit")
	old, _ := w.claim(frozen)
	assert.Nil(t, old.Checkpoint)
	require.NoError(t, putCheckpoint(t, frozen, old, "first"))
	require.NoError(t, putCheckpoint(t, frozen, old, "second"))
	refused(t, putCheckpoint(t, next, old, "not mine"), http.StatusForbidden, "Another worker")
	refused(t, next.GetCheckpoint(t.Context(), old.ID, io.Discard), http.StatusForbidden, "Another worker")

	// The task passes on while an upload is under way.
	body, feed := io.Pipe()
	late := make(chan error, 1)
	go func() {
		late <- frozen.PutCheckpoint(t.Context(), old.ID, api.Checkpoint{Commit: snapshot.Commit, Size: 1<<20 + 1}, body)
	}()
	_, err := feed.Write(make([]byte, 1<<20))
	require.NoError(t, err)
	require.Eventually(t, func() bool { return w.checkpointBytes() > len("second") }, patience, 10*time.Millisecond)
	w.finish(frozen, old, api.StateReleased, "")
	claim, _ := w.claim(next)
	_, err = feed.Write([]byte{0})
	require.NoError(t, err)
	require.NoError(t, feed.Close())
	refused(t, receive(t, late), http.StatusConflict, "over")
	refused(t, putCheckpoint(t, frozen, old, "thawed"), http.StatusConflict, "over")
	refused(t, frozen.GetCheckpoint(t.Context(), old.ID, io.Discard), http.StatusConflict, "over")
	assert.Equal(t, len("second"), w.checkpointBytes())

	var restored bytes.Buffer
	require.NoError(t, next.GetCheckpoint(t.Context(), claim.ID, &restored))
	assert.Equal(t, "second", restored.String())
	assert.Equal(t, &api.Checkpoint{Base: snapshot.Base, Commit: snapshot.Commit, Size: 6, Epoch: 1, At: claim.Checkpoint.At}, claim.Checkpoint)

	// A person closes the task, and its last work is still kept for them.
	past, err := frozen.PastTasks(t.Context(), []string{task.ID, w.task("Never run").ID, "no\x00id"})
	require.NoError(t, err)
	assert.Equal(t, []api.PastTask{{ID: task.ID, Live: true, Checkpoint: claim.Checkpoint}}, past)
	w.patch(w.Owner, task.ID, api.Patch{Status: new(api.StatusDone)})
	require.NoError(t, putCheckpoint(t, next, claim, "last"))
	kept, err := w.Owner.TaskCheckpoint(t.Context(), task.ID)
	require.NoError(t, err)
	past, err = next.PastTasks(t.Context(), []string{task.ID})
	require.NoError(t, err)
	assert.Equal(t, []api.PastTask{{ID: task.ID, Closed: true, Checkpoint: &kept}}, past)
	restored.Reset()
	require.NoError(t, w.Owner.DownloadCheckpoint(t.Context(), task.ID, &restored))
	assert.Equal(t, "last", restored.String())
	refused(t, w.Person("stranger@example.com", "other", auth.RoleOwner).DownloadCheckpoint(t.Context(), task.ID, io.Discard), http.StatusNotFound, "checkpoint")
}

func TestACheckpointMayHave64MiB(t *testing.T) {
	w := startFleet(t)
	worker, task := w.Worker(), w.task("Large")
	claim, _ := w.claim(worker)
	content := make([]byte, api.MaxCheckpoint+1)
	_, _ = rand.Read(content)
	require.NoError(t, putCheckpoint(t, worker, claim, string(content[1:])))

	who, err := w.Guard.Token(t.Context(), worker.Token)
	require.NoError(t, err)
	put := func(size int64, content io.Reader) error {
		return w.Checkpoints.Put(t.Context(), who, claim.ID, api.Checkpoint{Commit: snapshot.Commit, Size: size}, content)
	}
	broken := iotest.ErrReader(io.ErrUnexpectedEOF)
	refused(t, put(api.MaxCheckpoint+1, broken), http.StatusRequestEntityTooLarge, "64 MiB")
	refused(t, put(-1, bytes.NewReader(content)), http.StatusRequestEntityTooLarge, "64 MiB")
	refused(t, put(10, broken), http.StatusRequestTimeout, "whole")
	refused(t, worker.PutCheckpoint(t.Context(), claim.ID, api.Checkpoint{Commit: "--upload-pack=x"}, nil), http.StatusUnprocessableEntity, "commit")

	assert.Equal(t, api.MaxCheckpoint, w.checkpointBytes())
	back, sent := sha256.New(), sha256.Sum256(content[1:])
	require.NoError(t, w.Owner.DownloadCheckpoint(t.Context(), task.ID, back))
	assert.Equal(t, sent[:], back.Sum(nil))
}
