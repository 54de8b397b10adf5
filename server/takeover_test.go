package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func TestATaskIsTakenOverAndGivenBack(t *testing.T) {
	w, worker := startApp(t)
	teammate, task := w.teammate(), w.appTask("Add search")
	upload := func(by *api.Client, n int) error {
		return by.UploadCheckpoint(t.Context(), task.ID, api.Checkpoint{Commit: commit(n), Size: 4}, strings.NewReader("mine"))
	}
	saving := func() bool {
		sessions, err := w.Owner.Sessions(t.Context(), task.ID)
		require.NoError(t, err)
		return sessions[0].Saving
	}
	claim := w.landing(worker)
	refused(t, upload(w.Owner, 2), http.StatusConflict, "Take it first")

	taken, err := w.Owner.Take(t.Context(), task.ID)
	require.NoError(t, err)
	assert.Equal(t, []any{api.LaneLater, "owner@example.com has taken it over."}, []any{taken.Lane, taken.Reason})
	_, err = teammate.Take(t.Context(), task.ID)
	refused(t, err, http.StatusConflict, "has taken")
	_, err = teammate.Give(t.Context(), task.ID, api.Give{})
	refused(t, err, http.StatusConflict, "Take it first")
	assert.True(t, w.beat(worker, claim, nil).Stop)
	require.NoError(t, w.save(worker, claim, commit(1)))
	assert.True(t, saving())
	w.finish(worker, claim, api.StateStopped, "")
	assert.False(t, saving())
	refused(t, w.save(worker, claim, commit(8)), http.StatusConflict, "over")

	w.answer(w.Owner, task.ID, api.NewAnswer{Text: "Mind the index."})
	assert.Nil(t, w.tryLanding(worker))
	require.NoError(t, upload(w.Owner, 2))
	_, err = w.Owner.Give(t.Context(), task.ID, api.Give{Text: "Finish the tests."})
	require.NoError(t, err)
	claim = w.landing(worker)
	assert.Equal(t, []any{commit(2), 2}, []any{claim.Checkpoint.Commit, claim.Checkpoint.Epoch})
	assert.Regexp(t, `(?s)Mind the index.*hand it back.*Finish the tests`, claim.Brief)

	// A teammate's commits are a teammate's words.
	for option, want := range []string{commit(6), commit(3)} {
		task = w.offered(worker, claim, commit(3))
		_, err = teammate.Take(t.Context(), task.ID)
		require.NoError(t, err)
		w.refusePick(task, "")
		require.NoError(t, upload(teammate, 5))
		require.NoError(t, upload(teammate, 6))
		task, err = teammate.Give(t.Context(), task.ID, api.Give{})
		require.NoError(t, err)
		assert.Nil(t, w.tryLanding(worker))
		w.pick(w.Owner, task, option+1)
		w.patch(w.Owner, task.ID, api.Patch{Start: new(api.StartNow)})
		claim = w.landing(worker)
		assert.Equal(t, want, claim.Checkpoint.Commit)
	}
}
