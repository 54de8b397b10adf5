package server_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func (w world) beat(worker *api.Client, claim *api.Claim, used *api.Usage) api.News {
	w.t.Helper()
	news, err := worker.Heartbeat(w.t.Context(), claim.ID, api.Heartbeat{Usage: used})
	require.NoError(w.t, err)
	return news
}

func TestATaskStopsAtEachCapAndAnAnswerLetsItGoOn(t *testing.T) {
	w := startFleet(t)
	worker := w.secondReplica().Worker()
	require.NoError(t, w.Owner.SetCaps(t.Context(), api.Caps{Task: api.Amounts{Tokens: 1000, Cost: 2.5, Minutes: 90, Sessions: 3}}))
	task := w.task("Runaway")
	goOn := func(words string) {
		t.Helper()
		w.nothingQueuedFor(worker)
		stopped := w.get(task.ID)
		require.Equal(t, api.LaneInbox, stopped.Lane)
		assert.Contains(t, stopped.Summary, "cap of "+words)
		w.pick(w.Owner, stopped, 1)
	}

	claim, _ := w.claim(worker)
	_, err := worker.Finish(t.Context(), claim.ID, api.Finish{Outcome: api.StateReleased, Usage: &api.Usage{Tokens: 600}})
	require.NoError(t, err)
	claim, _ = w.claim(worker)
	assert.False(t, w.beat(worker, claim, &api.Usage{Tokens: 399, Cost: new(0.0)}).Stop)
	assert.True(t, w.beat(worker, claim, &api.Usage{Tokens: 400, Cost: new(0.0)}).Stop)
	require.NoError(t, putCheckpoint(t, worker, claim, "the work so far"))
	_, err = worker.Finish(t.Context(), claim.ID, api.Finish{Outcome: api.StateStopped, Usage: &api.Usage{Tokens: 450}})
	require.NoError(t, err)
	sessions, err := w.Owner.Sessions(t.Context(), task.ID)
	require.NoError(t, err)
	assert.Equal(t, []*api.Usage{{Tokens: 600}, {Tokens: 450, Cost: new(0.0)}}, []*api.Usage{sessions[0].Usage, sessions[1].Usage})
	goOn("1,000 tokens")

	claim, _ = w.claim(worker)
	assert.NotNil(t, claim.Checkpoint)
	assert.False(t, w.beat(worker, claim, &api.Usage{Tokens: 999, Cost: new(2.0)}).Stop)
	assert.True(t, w.beat(worker, claim, &api.Usage{Tokens: 999, Cost: new(2.5)}).Stop)
	goOn("$2.5")

	// A night asleep counts as one lease, which here is an hour.
	claim, _ = w.claim(worker)
	w.sql("UPDATE sessions SET started_at = now() - interval '8 hours' WHERE state = 'running'")
	assert.False(t, w.beat(worker, claim, nil).Stop)
	w.sql("UPDATE sessions SET metered_at = now() - interval '30 minutes' WHERE state = 'running'")
	assert.True(t, w.beat(worker, claim, nil).Stop)
	goOn("90 minutes")

	for range 3 {
		claim, _ = w.claim(worker)
		assert.False(t, w.beat(worker, claim, nil).Stop)
		w.finish(worker, claim, api.StateReleased, "")
	}
	goOn("3 sessions")
	w.claim(worker)
}

func TestADailyCapHoldsAllWorkWithOneRow(t *testing.T) {
	w := startFleet(t)
	other := w.secondReplica()
	worker := other.Worker()
	require.NoError(t, w.Owner.SetCaps(t.Context(), api.Caps{Day: api.Amounts{Sessions: 2, Tokens: 1000}}))
	var last api.Item
	for i := range 10 {
		last = w.task(fmt.Sprint("Task ", i))
	}
	first, _ := w.claim(worker)
	second, _ := w.claim(w.via(worker))
	w.nothingQueuedFor(worker)
	row := w.notice("Today's cap of 2 sessions is reached")
	assert.Contains(t, w.get(last.ID).Reason, "Today's cap")
	assert.Empty(t, w.beat(worker, first, &api.Usage{Tokens: 600}).Release, "the last sessions allowed may finish")

	w.pick(w.Owner, row, 2)
	assert.Empty(t, w.notices())
	w.nothingQueuedFor(worker)

	w.beat(worker, second, &api.Usage{Tokens: 600})
	row = other.notice("Today's cap of 1,000 tokens is reached")
	assert.Contains(t, w.beat(worker, first, nil).Release, "1,000 tokens")
	w.finish(worker, first, api.StateReleased, "")

	got := w.waiting(worker)
	w.pick(w.Owner, row, 1)
	assert.Empty(t, w.notices())
	assert.Equal(t, first.Item.ID, receive(t, got).Item.ID)
	w.claim(worker)
	w.nothingQueuedFor(worker)
	w.notice("2 sessions")

	// The next day.
	w.sql("UPDATE sessions SET started_at = started_at - interval '1 day'")
	w.sql("UPDATE fleets SET counted_from = counted_from - interval '1 day'")
	assert.Empty(t, w.notices())
	w.claim(worker)
}

func TestAStormAtStartUpOpensABreakerWithOneRow(t *testing.T) {
	w := startFleet(t)
	status := api.WorkerStatus{StartedAt: time.Now()}
	broken := w.daemon("broken", status)
	for i := range 30 {
		w.task(fmt.Sprint("Task ", i))
	}
	// The sessions are claimed together, so that each is another task's.
	fail := func(worker *api.Client, sessions int) {
		var claims []*api.Claim
		for range sessions {
			claim, _ := w.claim(worker)
			claims = append(claims, claim)
		}
		for _, claim := range claims {
			w.finish(worker, claim, api.StateFailed, "claude: cannot execute")
		}
	}
	fail(broken, 4)
	claim, _ := w.claim(broken)
	w.finish(broken, claim, api.StateDone, "Done.")
	fail(broken, 4)
	assert.Empty(t, w.notices())
	w.sql("UPDATE items SET due_at = now() + interval '1 day' WHERE queued AND due_at > 'epoch'") // no task runs out of attempts
	fail(broken, 1)

	w.nothingQueuedFor(broken)
	row := w.notice("Claude Code keeps failing at start-up on broken")
	assert.Contains(t, row.Body, "claude: cannot execute")
	assert.Equal(t, []string{"claude"}, w.workerNamed(w.Owner, "broken").Tripped)
	w.claim(w.Worker())

	for _, reset := range []func(){
		func() { w.pick(w.Owner, w.notice("keeps failing"), 1) },
		func() { w.report(broken, api.WorkerStatus{StartedAt: status.StartedAt.Add(time.Minute)}) },
		func() {
			require.NoError(t, w.Owner.SetWorkerMode(t.Context(), w.workerNamed(w.Owner, "broken").ID, api.WorkerActive))
		},
	} {
		reset()
		assert.Empty(t, w.notices())
		fail(broken, 1)
		w.nothingQueuedFor(broken)
	}
}
