package item_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

var timer = api.Actor{Kind: api.ActorSchedule, ID: "schedule", Name: "nightly"}

// release starts a run: two checks side by side, a gate, a branch for each pick, and a report on either.
func release(b table) (run string, id map[string]string) {
	step := func(name string, needs ...string) item.Step {
		return item.Step{Name: name, Needs: needs, NewItem: api.NewItem{Title: name}}
	}
	gate, ship, announce, shelve := step("gate", "test", "lint"), step("ship", "gate"), step("announce", "ship"), step("shelve", "gate")
	gate.Kind, gate.Options = api.KindQuestion, []api.Option{{Text: "yes"}, {Text: "no"}}
	ship.If, shelve.If = map[string]string{"gate": "yes"}, map[string]string{"gate": "no"}
	steps, in := []item.Step{step("test"), step("lint"), gate, ship, announce, shelve, step("report", "announce", "shelve")}, api.NewItem{Title: "Release"}
	require.NoError(b.t, item.CheckNew(&in))
	for i := range steps {
		require.NoError(b.t, item.CheckNew(&steps[i].NewItem))
	}
	started, err := b.StartRun(timer, item.Origin{Sponsor: owner.ID}, in, steps)
	require.NoError(b.t, err)
	id = map[string]string{}
	for _, each := range b.Items[started.ID].Steps {
		id[b.row(each).Step.Name] = each
	}
	return started.ID, id
}

func (b table) in(lane api.Lane) (titles []string) {
	for _, it := range b.Items {
		if it.Lane == lane {
			titles = append(titles, it.Title)
		}
	}
	return titles
}

func TestARunShowsOnlyItsGatesItsFailuresAndItsEnd(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	run, id := release(b)
	assert.ElementsMatch(t, []string{"test", "lint"}, b.in(api.LaneWorking))
	assert.Nil(t, b.row(id["gate"]).Offer)
	b.finish(b.claim(id["test"]), api.StateDone, "Tests pass."+optionsSection)
	b.Halt(id["lint"], "Over its cap.")
	assert.Equal(t, []string{"lint"}, b.in(api.LaneInbox))

	b.answer(owner, id["lint"], api.NewAnswer{Option: 1})
	b.finish(b.claim(id["lint"]), api.StateDone, "No findings.")
	assert.Equal(t, []string{"gate"}, b.in(api.LaneInbox))
	assert.Equal(t, "No findings. Tests pass.", b.row(id["gate"]).Summary)
	b.Now = b.Now.Add(7 * 24 * time.Hour)
	b.Tick(id["gate"], time.Hour)

	b.answer(teammate, id["gate"], api.NewAnswer{Option: 1, HoldMS: 5000})
	assert.Equal(t, []string{"ship"}, b.in(api.LaneWorking))
	require.NoError(t, b.undo(teammate, id["gate"]))
	assert.ElementsMatch(t, []string{"Release", "ship", "announce", "shelve", "report"}, b.in(api.LaneLater))

	b.answer(teammate, id["gate"], api.NewAnswer{Option: 2})
	assert.True(t, b.row(id["announce"]).Step.Skipped)
	b.finish(b.claim(id["shelve"]), api.StateDone, "Shelved.")
	b.finish(b.claim(id["report"]), api.StateDone, "Nothing shipped.")
	assert.Equal(t, []string{"Release"}, b.in(api.LaneInbox))
	assert.Equal(t, "Nothing shipped.", b.row(run).Summary)
	assert.Len(t, b.in(api.LaneDone), len(id))
}

func TestClosingARunCancelsItsSteps(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	run, id := release(b)
	b.claim(id["test"])
	assert.Equal(t, "start", b.patch(owner, run, api.Patch{Start: new(api.StartNow)}).Refused[0].Field)
	b.patch(owner, run, closing)
	assert.Len(t, b.in(api.LaneDone), len(id)+1)
	assert.Equal(t, api.StateStopped, b.Runs[len(b.Runs)-1].State)
}

func TestAScheduledRunWithNothingToReportStaysOutOfTheInbox(t *testing.T) {
	t.Parallel()
	for result, lane := range map[string]api.Lane{"": api.LaneDone, "nothing to report!\n": api.LaneDone, "Nothing to report, but the disk is full.": api.LaneInbox} {
		b, in := newTable(t), api.NewItem{Title: "Check"}
		require.NoError(t, item.CheckNew(&in))
		filed, err := b.FileFrom(timer, item.Origin{Sponsor: owner.ID, Quiet: true}, in)
		require.NoError(t, err)
		b.finish(b.claim(filed.ID), api.StateDone, result)
		assert.Equal(t, lane, b.row(filed.ID).Lane, result)
	}
}

func TestANamedAgentSetsHowItsTaskRunsAndForHowLong(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	b.Agents = map[string]api.Agent{"reviewer": {Name: "reviewer", Runtime: "codex", Model: "big", Timeout: 60}}
	task := b.file(owner, api.NewItem{Title: "Review", Agent: "reviewer", Setup: api.Setup{Model: "small"}})
	assert.Equal(t, []string{"reviewer", "codex", "small"}, []string{b.row(task).Agent, b.row(task).Runtime, b.row(task).Model})
	b.claim(task)
	for _, lane := range []api.Lane{api.LaneWorking, api.LaneInbox} {
		b.Now = b.Now.Add(40 * time.Second)
		b.Tick(task, 0)
		assert.Equal(t, lane, b.row(task).Lane)
	}
}
