package server_test

import (
	"cmp"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/schedule"
	"github.com/intray/intray/server/servertest"
)

func (w world) addSchedule(c *api.Client, in api.NewSchedule) api.Schedule {
	w.t.Helper()
	in.When = cmp.Or(in.When, "every 1h")
	made, err := c.CreateSchedule(w.t.Context(), in)
	require.NoError(w.t, err)
	return made
}

func (w world) schedule(name string) api.Schedule {
	w.t.Helper()
	found, err := w.Owner.Schedule(w.t.Context(), name)
	require.NoError(w.t, err)
	return found
}

// waitingTurn gives the job that waits for the one schedule's next time.
func (w world) waitingTurn() *river.Job[schedule.Turn] {
	w.t.Helper()
	var job river.Job[schedule.Turn]
	require.NoError(w.t, w.Pool.QueryRow(w.t.Context(), "SELECT args FROM river_job, schedules WHERE args->>'id' = turn AND scheduled_at = next_at").Scan(&job.Args))
	return &job
}

// overdue makes the one schedule's time a past one, and waits until River has fired it.
func (w world) overdue(at time.Time) {
	w.t.Helper()
	turn := w.waitingTurn().Args.ID
	w.sql("UPDATE schedules SET next_at = $1", at)
	w.sql("UPDATE river_job SET scheduled_at = $1, state = 'available' WHERE args->>'id' = $2", at, turn)
	require.Eventually(w.t, func() (fired bool) {
		return w.Pool.QueryRow(w.t.Context(), "SELECT turn <> $1 FROM schedules", turn).Scan(&fired) == nil && fired
	}, patience, 20*time.Millisecond)
}

func aMomentAgo() time.Time { return time.Now().Add(-time.Minute) }

func TestAScheduleCatchesUpOnceAndNeverOutpacesItsTask(t *testing.T) {
	t.Parallel()
	w := start(t)
	other, worker := w.replica(), w.Worker()
	w.addAgent(w.Owner, api.Agent{Name: "watch", Instructions: "Look at the disks."})
	made := w.addSchedule(w.Owner, api.NewSchedule{Name: "disks", Agent: "watch", Input: "Only the big ones."})
	require.Len(t, made.Next, 5)

	w.overdue(aMomentAgo().Add(-72 * time.Hour))
	log := other.schedule("disks").Log
	require.Len(t, log, 2)
	assert.Equal(t, 72, log[1].Skipped)
	claim, _ := other.claim(other.via(worker))
	assert.Equal(t, log[0].Item, claim.Item.ID)
	for _, words := range []string{"Look at the disks.", "Only the big ones.", item.NothingToReport} {
		assert.Contains(t, claim.Brief, words)
	}

	w.overdue(aMomentAgo())
	w.overdue(aMomentAgo())
	_, err := w.Owner.RunSchedule(t.Context(), "disks")
	refused(t, err, http.StatusConflict, "not over")
	w.nothingQueuedFor(worker)
	log = w.schedule("disks").Log
	assert.Equal(t, 2, log[0].Skipped)
	assert.Contains(t, log[0].Reason, "not over")

	w.finish(worker, claim, api.StateDone, item.NothingToReport)
	assert.Equal(t, api.LaneDone, w.get(claim.Item.ID).Lane)
	w.overdue(aMomentAgo())
	claim, _ = w.claim(worker)
	w.finish(worker, claim, api.StateDone, "A disk is full.")
	assert.Equal(t, api.LaneInbox, w.get(claim.Item.ID).Lane)
}

func TestTwoReplicasFireADailyScheduleOnceAcrossBothClockChanges(t *testing.T) {
	t.Parallel()
	w, ctx := start(t), t.Context()
	replicas, worker := []world{w, w.replica()}, w.Worker()
	w.addAgent(w.Owner, api.Agent{Name: "watch"})
	made := w.addSchedule(w.Owner, api.NewSchedule{Name: "nightly", Agent: "watch", Timing: api.Timing{When: "30 2 * * *", Zone: "Europe/Berlin"}})
	job := w.waitingTurn()
	var snooze *river.JobSnoozeError
	require.ErrorAs(t, w.Schedules.Fire(ctx, job), &snooze, "its time has not come")

	const days = 400
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	year, month, day := made.Next[0].Date()
	w.sql("UPDATE schedules SET next_at = $1", time.Date(year, month, day-days, 2, 30, 0, 0, berlin))
	var all sync.WaitGroup
	for i := range 8 {
		replica := replicas[i%2]
		all.Go(func() { assert.NoError(t, replica.Schedules.Fire(ctx, job)) })
		all.Go(func() {
			_, err := replica.via(w.Owner).RunSchedule(ctx, "nightly")
			assert.Contains(t, []int{0, http.StatusConflict}, api.StatusOf(err))
		})
	}
	all.Wait()

	w.claim(worker)
	w.nothingQueuedFor(worker)
	after, missed := w.schedule("nightly"), 0
	for _, firing := range after.Log {
		if firing.Reason != "" && firing.Skipped > 1 {
			missed += firing.Skipped
		}
	}
	assert.Equal(t, days-1, missed, "one for each local day, less the one that made up for them")
	assert.Equal(t, made.Next, after.Next)
}

func TestAScheduleRunsAsWhoeverLastChangedItAndStopsWithThem(t *testing.T) {
	t.Parallel()
	w, ctx := start(t), t.Context()
	maker, other := w.teammate(), w.Person("other@example.com", servertest.Workspace, auth.RoleMember)
	w.addAgent(maker, api.Agent{Name: "watch"})
	made := w.addSchedule(maker, api.NewSchedule{Name: "disks", Agent: "watch"})
	change := func(c *api.Client, patch api.SchedulePatch) api.Schedule {
		changed, err := c.PatchSchedule(ctx, "disks", patch)
		require.NoError(t, err)
		return changed
	}
	_, err := other.PatchSchedule(ctx, "disks", api.SchedulePatch{Paused: new(true)})
	refused(t, err, http.StatusForbidden, "admin")

	stale := w.waitingTurn()
	paused := change(w.Owner, api.SchedulePatch{Paused: new(true)})
	assert.Equal(t, made.Sponsor, paused.Sponsor)
	assert.Empty(t, paused.Next)
	w.sql("UPDATE schedules SET next_at = $1", aMomentAgo())
	require.NoError(t, w.Schedules.Fire(ctx, stale))
	assert.Empty(t, change(maker, api.SchedulePatch{Paused: new(false)}).Log)

	skips := func(words string) {
		t.Helper()
		w.overdue(aMomentAgo())
		stopped := w.schedule("disks")
		assert.Contains(t, stopped.Stopped, words)
		assert.Equal(t, stopped.Stopped, stopped.Log[0].Reason)
	}
	_, err = w.Owner.SetRole(ctx, made.Sponsor, string(auth.RoleViewer))
	require.NoError(t, err)
	skips("only a viewer")
	require.NoError(t, w.Owner.RemoveMember(ctx, made.Sponsor))
	skips("has left")
	_, err = w.Owner.RunSchedule(ctx, "disks")
	refused(t, err, http.StatusConflict, "has left")

	taken := change(w.Owner, api.SchedulePatch{Input: new("All of them.")})
	assert.NotEqual(t, made.Sponsor, taken.Sponsor)
	run, err := w.Owner.RunSchedule(ctx, "disks")
	require.NoError(t, err)
	assert.Equal(t, taken.Sponsor, run.Sponsor)
	assert.Subset(t, w.auditLog(), []string{"schedule.create disks: every 1h UTC", "schedule.pause disks: every 1h UTC", "schedule.update disks: every 1h UTC", "schedule.run disks"})

	_, err = w.Owner.PatchWorkspace(ctx, api.WorkspacePatch{Archived: new(true)})
	require.NoError(t, err)
	skips("archived")
	last := w.waitingTurn()
	require.NoError(t, w.Owner.PurgeWorkspace(ctx))
	var jobs int
	require.NoError(t, w.Pool.QueryRow(ctx, "SELECT count(*) FROM river_job WHERE args::text LIKE '%' || $1 || '%'", last.Args.WorkspaceID).Scan(&jobs))
	assert.Zero(t, jobs)
	assert.NoError(t, w.Schedules.Fire(ctx, last), "one that was under way")
}

func TestAScheduleThatCannotStartItsWorkSaysWhy(t *testing.T) {
	t.Parallel()
	w, ctx := start(t), t.Context()
	w.addAgent(w.Owner, api.Agent{Name: "watch"})
	w.addWorkflow("check", "steps: {look: {agent: watch}, listen: {agent: watch}}")
	for words, in := range map[string]api.NewSchedule{
		"exactly one":       {Name: "a", Agent: "watch", Workflow: "check"},
		"no agent named":    {Name: "a", Agent: "no\x00body"},
		"no workflow named": {Name: "a", Workflow: "nothing"},
		"no project":        {Name: "a", Agent: "watch", Project: "nowhere"},
		"can't name":        {Name: "A b", Agent: "watch"},
	} {
		in.When = "every 1h"
		_, err := w.Owner.CreateSchedule(ctx, in)
		refused(t, err, http.StatusUnprocessableEntity, words)
	}

	worker := w.Worker()
	w.addSchedule(w.Owner, api.NewSchedule{Name: "checks", Workflow: "check"})
	w.overdue(aMomentAgo())
	for range 2 {
		claim, _ := w.claim(worker)
		assert.Contains(t, claim.Brief, item.NothingToReport)
		w.finish(worker, claim, api.StateDone, item.NothingToReport)
	}
	assert.Equal(t, api.LaneDone, w.get(w.schedule("checks").Log[0].Item).Lane)

	require.NoError(t, w.Owner.RemoveAgent(ctx, "watch"))
	w.overdue(aMomentAgo())
	assert.Contains(t, w.schedule("checks").Log[0].Reason, "the agent watch, which is gone")
}
