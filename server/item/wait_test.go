package item_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func TestATaskStartsWhenAllThatItWaitsForHasFinished(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	first, session := b.running()
	question := b.file(outsider, ask("Which?"))
	task := b.file(owner, api.NewItem{Title: "Last", After: []string{first, question}, NotBefore: b.Now.Add(time.Hour)})
	_, err := b.Patch(owner, first, api.Patch{After: &[]string{task}})
	assert.ErrorContains(t, err, "wait for itself")

	b.finish(session, api.StateDone, "Done.")
	b.answer(owner, question, api.NewAnswer{Option: 1})
	b.Tick(task, 0)
	assert.Equal(t, api.LaneLater, b.row(task).Lane)
	b.Now = b.Now.Add(time.Hour)
	b.Tick(task, 0)
	assert.Equal(t, api.LaneWorking, b.row(task).Lane)
}

func TestATaskGoesToTheInboxWhenWhatItWaitsForDoesNotFinish(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(b table, id string){
		"closed": func(b table, id string) { b.patch(owner, id, closing) },
		"failed": func(b table, id string) { b.Halt(id, "Over its cap.") },
	} {
		b := newTable(t)
		first, _ := b.running()
		second := b.file(owner, api.NewItem{Title: "Second", After: []string{first}})
		third := b.file(owner, api.NewItem{Title: "Third", After: []string{second}})
		end(b, first)
		assert.Equal(t, []api.Lane{api.LaneInbox, api.LaneLater}, []api.Lane{b.row(second).Lane, b.row(third).Lane}, name)

		b.answer(owner, second, api.NewAnswer{Option: 1})
		b.finish(b.claim(second), api.StateDone, "Done.")
		assert.Equal(t, api.LaneWorking, b.row(third).Lane, name)
	}
}

func TestUndoingACloseMakesItsWaitersWaitAgain(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	first, _ := b.running()
	second := b.file(owner, api.NewItem{Title: "Second", After: []string{first}})
	b.patch(owner, first, closing)
	require.NoError(t, b.undo(owner, first))
	assert.Equal(t, api.LaneLater, b.row(second).Lane)
	b.finish(b.claim(first), api.StateDone, "Done.")
	assert.Equal(t, api.LaneWorking, b.row(second).Lane)
}

func TestAPlanIsReadOnlyUntilAPickAndThenGetsANewSession(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	task := b.file(owner, api.NewItem{Title: "Big", Setup: api.Setup{Plan: true}})
	b.finish(b.claim(task), api.StateDone, "Here is the plan.")
	assert.Equal(t, "Go ahead", b.row(task).Offer.Options[0].Text)
	b.answer(owner, task, api.NewAnswer{Text: "What about tests?"})
	assert.True(t, b.row(task).Plan)

	session := b.claim(task)
	b.answer(owner, b.file(session, ask("Go?")), api.NewAnswer{Option: 1})
	require.NoError(t, b.Deliver(session, func(string) bool { return true }))
	b.finish(session, api.StateDone, "Planned.")
	assert.Equal(t, []any{false, api.StateQueued}, []any{b.row(task).Plan, b.row(task).Session})
}

func TestAgentsThatHandWorkOnAreStoppedByOneProposal(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	b.Autonomous = map[string]bool{"app": true}
	task, started := b.file(owner, api.NewItem{Title: "Ping", Project: "app"}), 0
	for ; b.row(task).Lane == api.LaneWorking && started < 100; started++ {
		task = b.file(b.claim(task), api.NewItem{Title: "Pong", Runtime: "deploy"})
		assert.True(t, b.row(task).Lane == api.LaneInbox || b.row(task).Runtime == api.RuntimeAuto)
	}
	assert.Equal(t, 5, started)
	assert.Equal(t, "Run", b.row(task).Offer.Options[0].Text)
}
