package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db/queuedb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
)

func TestTheListAndTheQueueShareOneOrder(t *testing.T) {
	t.Parallel()
	w := start(t)
	worker := w.Worker()
	for _, slug := range []string{"first", "second"} {
		_, err := w.Owner.CreateProject(t.Context(), api.Project{Slug: slug})
		require.NoError(t, err)
	}
	answered := w.file(w.Owner, api.NewItem{Title: "second answered", Project: "second", Start: api.StartLater})
	for _, in := range []api.NewItem{
		{Title: "none high", Priority: api.PriorityHigh},
		{Title: "second old", Project: "second"},
		{Title: "first low", Project: "first", Priority: api.PriorityLow},
		{Title: "none urgent", Priority: api.PriorityUrgent},
		{Title: "second new", Project: "second"},
		{Title: "second urgent", Project: "second", Priority: api.PriorityUrgent},
		{Title: "first high", Project: "first", Priority: api.PriorityHigh},
	} {
		w.file(w.Owner, in)
	}
	late := w.file(w.Owner, api.NewItem{Title: "second answered last", Project: "second"})
	w.answer(w.Owner, late.ID, api.NewAnswer{Text: "Go."})
	w.answer(w.Owner, answered.ID, api.NewAnswer{Text: "Go."})
	for _, title := range []string{"closed first", "closed last"} {
		w.patch(w.Owner, w.task(title).ID, api.Patch{Status: new(api.StatusDone)})
	}

	for _, limit := range []int{1, 3, 50} {
		var listed []string
		for q := (api.ListQuery{Limit: limit}); ; {
			page, err := w.Owner.List(t.Context(), q)
			require.NoError(t, err)
			for _, row := range page.Items {
				listed = append(listed, row.Title)
			}
			if q.Cursor = page.Next; q.Cursor == "" {
				break
			}
		}
		assert.Equal(t, []string{
			"second urgent", "none urgent", "first high", "first low",
			"second answered", "second answered last", "second new", "second old", "none high", "closed last", "closed first",
		}, listed)
	}
	for _, title := range []string{
		"second urgent", "none urgent", "first high", "first low",
		"second answered", "second answered last", "second old", "second new", "none high",
	} {
		claim, _ := w.claim(worker)
		assert.Equal(t, title, claim.Item.Title)
	}
}

func TestEachTaskIsClaimedOnceAcrossReplicas(t *testing.T) {
	t.Parallel()
	w := start(t)
	other := w.replica()
	const tasks = 200
	for i := range tasks {
		w.task(fmt.Sprint("Task ", i))
	}
	claimed := make(chan string, 2*tasks)
	var workers sync.WaitGroup
	for i := range 12 {
		worker := []world{w, other}[i%2].Worker()
		workers.Go(func() {
			for {
				claim, err := worker.Claim(t.Context(), api.ClaimRequest{})
				if !assert.NoError(t, err) || claim == nil {
					return
				}
				claimed <- claim.Item.ID
				w.finish(worker, claim, api.StateDone, "Done.")
			}
		})
	}
	workers.Wait()
	close(claimed)
	distinct := map[string]bool{}
	for id := range claimed {
		require.False(t, distinct[id], "claimed twice")
		distinct[id] = true
	}
	counts, err := w.Owner.Counts(t.Context(), api.CountQuery{Scope: api.ScopeTeam})
	require.NoError(t, err)
	assert.Equal(t, api.Counts{Inbox: tasks}, counts)
}

func TestAWorkerGetsOnlyWhatItCanRunAndTheRowSaysWhy(t *testing.T) {
	t.Parallel()
	w := start(t)
	_, err := w.Owner.CreateProject(t.Context(), api.Project{Slug: "scripts", Runtime: "lint", Instructions: "Mind the tabs."})
	require.NoError(t, err)
	auto, scripted := w.task("Any agent"), w.file(w.Owner, api.NewItem{Title: "A script", Project: "scripts"})
	assert.Contains(t, w.get(auto.ID).Reason, "No worker is online")

	worker := w.Worker()
	claimWith := func(runtimes ...string) *api.Claim {
		claim, err := worker.Claim(t.Context(), api.ClaimRequest{Runtimes: runtimes})
		require.NoError(t, err)
		return claim
	}
	assert.Nil(t, claimWith("example"))
	assert.Contains(t, w.get(auto.ID).Reason, "No worker has Claude Code")
	assert.Contains(t, w.get(scripted.ID).Reason, "No worker has the runtime lint")

	claim := claimWith("codex", "claude")
	assert.Equal(t, []string{auto.ID, "claude"}, []string{claim.Item.ID, claim.Runtime})
	claim = claimWith("lint")
	assert.Equal(t, []string{scripted.ID, "lint", "scripts"}, []string{claim.Item.ID, claim.Runtime, claim.Project.Slug})
	assert.Contains(t, claim.Brief, "Mind the tabs.")
}

func TestASharedWorkerTakesEverybodysTasks(t *testing.T) {
	t.Parallel()
	w := start(t)
	task := w.file(w.teammate(), api.NewItem{Title: "A teammate's"})
	w.answer(w.Owner, task.ID, api.NewAnswer{Text: "Another's words."})
	claim, _ := w.claim(w.Token(w.Owner, api.NewToken{Kind: "worker", Shared: true}))
	assert.Contains(t, claim.Brief, "Another's words.")
}

func TestALostSessionIsFencedAndItsLateResultIsKeptOnce(t *testing.T) {
	t.Parallel()
	w := startWith(t, servertest.Options{Lease: 2 * time.Second})
	slow, quick, task := w.Worker(), w.Worker(), w.task("Race")
	lost, session := w.claim(slow)
	taken, _ := w.claim(quick)
	assert.Equal(t, lost.Epoch+1, taken.Epoch)
	_, err := quick.Finish(t.Context(), taken.ID, api.Finish{Outcome: api.StateDone, Result: "On time.", Retake: true})
	require.NoError(t, err)

	_, err = slow.Heartbeat(t.Context(), lost.ID, api.Heartbeat{Retake: true})
	refused(t, err, http.StatusConflict, "lost")
	_, err = session.Patch(t.Context(), task.ID, api.Patch{Note: new("Still here.")})
	refused(t, err, http.StatusUnauthorized, "ended")
	for range 2 {
		_, err = slow.Finish(t.Context(), lost.ID, api.Finish{Outcome: api.StateDone, Result: "Too late.", Retake: true})
		refused(t, err, http.StatusConflict, "lost")
	}
	assert.Equal(t, 1, strings.Count(w.thread(w.Owner, task.ID), "Too late."))
	assert.Equal(t, "On time.", w.get(task.ID).Result)
	assert.Equal(t, []api.State{api.StateLost, api.StateDone}, w.states(task.ID))
}

func TestAWorkerTakesBackALostSessionThatNobodyClaimed(t *testing.T) {
	t.Parallel()
	w := startWith(t, servertest.Options{Lease: time.Second})
	worker, task := w.Worker(), w.task("Nap")
	claim, _ := w.claim(worker)
	lapse := func() {
		require.Eventually(t, func() bool { return w.get(task.ID).Session == api.StateQueued }, patience, 20*time.Millisecond)
	}
	lapse()
	_, err := worker.Heartbeat(t.Context(), claim.ID, api.Heartbeat{})
	refused(t, err, http.StatusConflict, "lost")
	for range 3 { // as many as would use up the attempts
		_, err = worker.Heartbeat(t.Context(), claim.ID, api.Heartbeat{Retake: true})
		require.NoError(t, err)
		lapse()
	}
	_, err = worker.Finish(t.Context(), claim.ID, api.Finish{Outcome: api.StateDone, Output: "Awake.", Retake: true})
	require.NoError(t, err)
	assert.Equal(t, "Awake.", w.get(task.ID).Result)
	assert.Equal(t, []api.State{api.StateDone}, w.states(task.ID))
}

func TestAnOutageOfTheServerLosesNoSession(t *testing.T) {
	t.Parallel()
	w := start(t)
	worker, task := w.Worker(), w.task("Long haul")
	claim, _ := w.claim(worker)
	w.Stop()
	_, err := w.Pool.Exec(t.Context(), "UPDATE sessions SET renewed_at = now() - interval '1 hour'")
	require.NoError(t, err)

	back := w.replica()
	idle, err := back.Worker().Claim(t.Context(), api.ClaimRequest{Wait: 3})
	require.NoError(t, err)
	assert.Nil(t, idle)
	_, err = back.via(worker).Heartbeat(t.Context(), claim.ID, api.Heartbeat{})
	require.NoError(t, err)
	assert.Equal(t, []api.State{api.StateRunning}, back.states(task.ID))
}

func TestThreeFailuresGoToTheInboxAndAnAnswerStartsOver(t *testing.T) {
	t.Parallel()
	w := start(t)
	worker, task := w.Worker(), w.task("Flaky")
	for _, outcome := range []api.State{api.StateFailed, api.StateReleased, api.StateFailed, api.StateFailed} {
		claim, _ := w.claim(worker)
		w.finish(worker, claim, outcome, "The disk is full.")
		w.finish(worker, claim, outcome, "The disk is full.") // a repeat uses no attempt
	}
	stuck := w.get(task.ID)
	assert.Equal(t, api.LaneInbox, stuck.Lane)
	assert.Contains(t, stuck.Summary, "The disk is full.")

	w.pick(w.Owner, stuck, 1)
	claim, _ := w.claim(worker)
	w.finish(worker, claim, api.StateFailed, "Still full.")
	assert.Equal(t, api.LaneWorking, w.get(task.ID).Lane)
}

func TestClosingStopsTheSessionAndWithdrawsItsAsk(t *testing.T) {
	t.Parallel()
	w := start(t)
	worker, task := w.Worker(), w.task("Abandon me")
	claim, session := w.claim(worker)
	ask := w.file(session, question("Which store?"))
	stopped := make(chan bool)
	go func() {
		news, err := worker.Heartbeat(t.Context(), claim.ID, api.Heartbeat{Wait: 15})
		assert.NoError(t, err)
		stopped <- news.Stop
	}()
	w.patch(w.replica().Owner, task.ID, api.Patch{Status: new(api.StatusDone)})
	assert.True(t, receive(t, stopped))
	assert.Equal(t, api.LaneDone, w.get(ask.ID).Lane)
	_, err := session.Get(t.Context(), task.ID)
	refused(t, err, http.StatusUnauthorized, "ended")
	w.finish(worker, claim, api.StateStopped, "")

	_, err = w.Owner.Undo(t.Context(), task.ID)
	require.NoError(t, err)
	assert.NotNil(t, w.get(ask.ID).Offer)
	assert.Equal(t, []api.State{api.StateStopped, api.StateQueued}, w.states(task.ID))
}

func TestAProcesssTextIsStoredWhateverItsSizeOrBytes(t *testing.T) {
	t.Parallel()
	w := start(t)
	worker, task := w.Worker(), w.task("Noisy")
	claim, _ := w.claim(worker)
	lines := []string{"nul \x00 byte", strings.Repeat("é", api.MaxLogLine)}
	require.NoError(t, worker.WriteLog(t.Context(), claim.ID, api.Log{Lines: lines}))
	require.NoError(t, worker.WriteLog(t.Context(), claim.ID, api.Log{Offset: 1, Lines: []string{"sent twice", "last"}}))
	log, err := w.Owner.ReadLog(t.Context(), claim.ID, api.LogQuery{Tail: true})
	require.NoError(t, err)
	require.Len(t, log.Lines, 3)
	assert.Equal(t, "nul \uFFFD byte", log.Lines[0])
	assert.LessOrEqual(t, len(log.Lines[1]), api.MaxLogLine)
	assert.True(t, strings.HasSuffix(log.Lines[1], "é\n[… clipped]"))

	w.finish(worker, claim, api.StateDone, "\x00"+strings.Repeat("<", 2*api.MaxText))
	assert.Len(t, w.get(task.ID).Result, api.MaxText)
}

func TestTheAgentsLastWordsAreTheResultUnlessItWroteOne(t *testing.T) {
	t.Parallel()
	w := start(t)
	worker, task := w.Worker(), w.task("Report")
	claim, session := w.claim(worker)
	w.patch(session, task.ID, api.Patch{Result: new("Written.")})
	_, err := worker.Finish(t.Context(), claim.ID, api.Finish{Outcome: api.StateDone, Output: "Printed."})
	require.NoError(t, err)
	assert.Equal(t, "Written.", w.get(task.ID).Result)
}

// Plans are made here as a server that started small would keep them.
func TestAClaimReadsAFewRowsOfAHundredThousand(t *testing.T) {
	w := startFleet(t)
	last := w.file(w.Owner, api.NewItem{Title: "Last in line", Priority: api.PriorityLow})
	who, err := w.Guard.Token(t.Context(), w.Owner.Token)
	require.NoError(t, err)
	tx, err := w.Pool.Begin(t.Context())
	require.NoError(t, err)
	defer func() { require.NoError(t, tx.Rollback(t.Context())) }()
	exec := func(sql string) {
		_, err := tx.Exec(t.Context(), sql)
		require.NoError(t, err)
	}
	rowsRead := func() (n int) {
		const sql = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'items'"
		require.NoError(t, tx.QueryRow(t.Context(), sql).Scan(&n))
		return n
	}
	look := func() (head []string) {
		before, q := rowsRead(), queuedb.New(tx)
		lines, err := q.QueueLines(t.Context(), time.Now(), who.WorkspaceID)
		require.NoError(t, err)
		for _, line := range lines {
			first, err := q.QueueHead(t.Context(), queuedb.QueueHeadParams{
				WorkspaceID: who.WorkspaceID, Now: time.Now(), Most: 1,
				Sample: []string{line.ID}, Rank: []int{0}, First: []bool{false}, QueuedBy: []time.Time{time.Now()},
			})
			require.NoError(t, err)
			head = append(head, first[0].ID)
		}
		assert.Less(t, rowsRead()-before, 50)
		return head
	}
	exec("SET LOCAL plan_cache_mode = force_generic_plan")
	assert.Equal(t, []string{last.ID}, look())
	exec(`INSERT INTO items SELECT copy.* FROM items, generate_series(1, 100000) n,
		jsonb_populate_record(items, jsonb_build_object('id', n, 'born', n, 'priority', 1, 'labels', '{gpu}', 'state', '{}'::json)) copy`)
	assert.Equal(t, []string{"1", last.ID}, look())
	exec("ANALYZE items")
	assert.Equal(t, []string{"1", last.ID}, look())
}
