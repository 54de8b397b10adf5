package server_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/server/api"
)

func (w world) awaitNoSweep() {
	w.t.Helper()
	require.EventuallyWithT(w.t, func(t *assert.CollectT) {
		busy, err := fleetdb.New(w.Pool).FleetListBusy(w.t.Context())
		assert.NoError(t, err)
		assert.Empty(t, busy)
	}, time.Minute, 50*time.Millisecond)
}

func TestAnIdleWorkerNeedsNeitherTheLedgerNorASweep(t *testing.T) {
	w, ctx := startFleet(t), t.Context()
	status := api.WorkerStatus{Lands: true, Runtimes: []api.Runtime{{Name: api.RuntimeClaude}}}
	worker := w.daemon("idle", status)
	w.awaitNoSweep()

	tx, err := w.Pool.Begin(ctx)
	require.NoError(t, err)
	defer tx.Rollback(ctx)
	_, err = tx.Exec(ctx, "SELECT FROM heads, fleets FOR UPDATE")
	require.NoError(t, err)
	w.nothingQueuedFor(worker.Once("first"))
	for calm, want := range map[bool]time.Duration{true: api.CalmOfflineAfter, false: api.OfflineAfter} {
		status.Calm = calm
		_, err = worker.ReportStatus(ctx, status)
		require.NoError(t, err)
		var onlineFor time.Duration
		require.NoError(t, tx.QueryRow(ctx, "SELECT online_until - reported_at FROM workers").Scan(&onlineFor))
		assert.Equal(t, want, onlineFor)
	}
	require.NoError(t, tx.Rollback(ctx))
	w.report(worker, status)

	w.addProject(api.Project{Slug: "app", Repo: "https://example.com/app.git", Setup: "make"})
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		page, err := w.Owner.List(ctx, api.ListQuery{Lane: api.LaneInbox})
		assert.NoError(t, err)
		assert.Len(t, page.Items, 1)
	}, time.Minute, 50*time.Millisecond, "a new project's commands are still asked about")
}

func TestAnIdleWorkersLostClaimIsHandedOverAgain(t *testing.T) {
	w := startFleet(t)
	other, worker := w.secondReplica(), w.daemon("idle", api.WorkerStatus{})
	w.task("The only one")
	lost, _ := w.claim(worker.Once("key"))
	again, _ := other.claim(other.via(worker).Once("key"))
	assert.Equal(t, lost.ID, again.ID)
}

func TestATaskReachesTheOneWaitingWorkerThatFits(t *testing.T) {
	w := startFleet(t)
	var others []<-chan *api.Claim
	for i := range 12 {
		others = append(others, w.waiting(w.daemon(fmt.Sprint("plain", i), api.WorkerStatus{})))
	}
	got := w.waiting(w.daemon("fit", api.WorkerStatus{Labels: []string{"gpu"}}))
	task := w.file(w.Owner, api.NewItem{Title: "Train", Setup: api.Setup{Labels: []string{"gpu"}}})
	claim := receive(t, got)
	require.NotNil(t, claim)
	assert.Equal(t, task.ID, claim.Item.ID)

	for range others {
		w.task("For any")
	}
	for _, got := range others {
		assert.NotNil(t, receive(t, got))
	}
}

func TestAWaitingClaimEndsWhenItsWorkersRuntimesChange(t *testing.T) {
	w := startFleet(t)
	worker, ended := w.daemon("idle", api.WorkerStatus{}), make(chan error, 1)
	go func() {
		_, err := worker.Claim(t.Context(), api.ClaimRequest{Wait: 600})
		ended <- err
	}()
	// Nothing tells when the claim has begun, so they keep changing.
	for i, deadline := 0, time.Now().Add(time.Minute); len(ended) == 0; i++ {
		require.True(t, time.Now().Before(deadline))
		w.report(worker, api.WorkerStatus{Runtimes: []api.Runtime{{Name: fmt.Sprint("script", i)}}})
	}
	require.NoError(t, <-ended)
}

func TestAKeptRosterFollowsChangesToTokens(t *testing.T) {
	w := startFleet(t)
	other := w.secondReplica()
	w.report(w.Token(w.Owner, api.NewToken{Kind: "worker", Shared: true}), api.WorkerStatus{})
	task := w.file(w.teammate(), api.NewItem{Title: "A teammate's"})
	assert.Empty(t, other.get(task.ID).Reason)
	w.sql("UPDATE tokens SET shared = false")
	assert.Contains(t, other.get(task.ID).Reason, "No worker that is shared")
	w.sql("DELETE FROM tokens WHERE kind = 'worker'")
	assert.Contains(t, other.get(task.ID).Reason, "No worker is online")
}
