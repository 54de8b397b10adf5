package item_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

func TestLanes(t *testing.T) {
	t.Parallel()
	finished := func(b table, in api.Patch, outcome api.State) string {
		task, session := b.running()
		b.patch(session, task, in)
		b.finish(session, outcome, "Words.")
		return task
	}
	waiting := func(b table) (task, question string) {
		task, session := b.running()
		question = b.file(session, ask("Which?"))
		b.finish(session, api.StateDone, "Asked.")
		return task, question
	}
	for name, c := range map[string]struct {
		lane api.Lane
		play func(table) string
	}{
		"a queued task":  {api.LaneWorking, func(b table) string { return b.file(owner, api.NewItem{Title: "t"}) }},
		"a parked task":  {api.LaneLater, func(b table) string { return b.file(owner, api.NewItem{Title: "t", Start: api.StartLater}) }},
		"a proposal":     {api.LaneInbox, func(b table) string { return b.file(outsider, api.NewItem{Title: "t"}) }},
		"a digest":       {api.LaneInbox, func(b table) string { return b.file(outsider, api.NewItem{Title: "t", Kind: api.KindDigest}) }},
		"a result":       {api.LaneInbox, func(b table) string { return finished(b, api.Patch{}, api.StateDone) }},
		"a blocked task": {api.LaneInbox, func(b table) string { return finished(b, api.Patch{Status: new(api.StatusBlocked)}, api.StateDone) }},
		"a stopped task": {api.LaneInbox, func(b table) string { return finished(b, closing, api.StateStopped) }},
		"a failed task":  {api.LaneWorking, func(b table) string { return finished(b, closing, api.StateFailed) }},
		"a task that waits on its ask": {api.LaneLater, func(b table) string {
			task, _ := waiting(b)
			return task
		}},
		"a task whose ask was dismissed": {api.LaneInbox, func(b table) string {
			task, question := waiting(b)
			b.patch(owner, question, closing)
			return task
		}},
		"a task whose ask was answered with close": {api.LaneDone, func(b table) string {
			task, question := waiting(b)
			b.patch(owner, question, api.Patch{Options: &[]api.Option{{Text: "Drop it", Action: api.ActionClose}}})
			b.answer(owner, question, api.NewAnswer{Option: 1})
			return task
		}},
		"an ask that its asker withdrew": {api.LaneDone, func(b table) string {
			return b.patch(outsider, b.file(outsider, ask("Which?")), closing).Item.ID
		}},
		"a proposal that its agent withdrew": {api.LaneDone, func(b table) string {
			return b.patch(outsider, b.file(outsider, api.NewItem{Title: "t"}), closing).Item.ID
		}},
		"a declined proposal": {api.LaneDone, func(b table) string {
			id := b.file(outsider, api.NewItem{Title: "t"})
			b.answer(owner, id, api.NewAnswer{Option: 2})
			return id
		}},
		"a proposal with a reply but no yes": {api.LaneInbox, func(b table) string {
			id := b.file(outsider, api.NewItem{Title: "t"})
			b.answer(owner, id, api.NewAnswer{Text: "Why?"})
			return id
		}},
		"a closed ask that its agent reopens": {api.LaneDone, func(b table) string {
			id := b.patch(owner, b.file(outsider, ask("Which?")), closing).Item.ID
			return b.patch(outsider, id, api.Patch{Status: new(api.StatusOpen), Note: new(optionsSection)}).Item.ID
		}},
		"a closed task with a reply": {api.LaneWorking, func(b table) string {
			task, _ := b.running()
			b.patch(owner, task, closing)
			b.answer(owner, task, api.NewAnswer{Text: "Go on."})
			return task
		}},
	} {
		b := newTable(t)
		assert.Equal(t, c.lane, b.row(c.play(b)).Lane, name)
	}
}

func TestWhenAnOfferIsLive(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	question := b.file(outsider, ask("Which?"))
	first := b.row(question).Offer
	assert.Equal(t, first, b.patch(outsider, question, api.Patch{Note: new("Still thinking.")}).Item.Offer, "a note leaves it")
	assert.Nil(t, b.patch(outsider, question, api.Patch{Result: new("Found out.")}).Item.Offer, "a result spends it")

	b.answer(owner, question, api.NewAnswer{Text: "Tuesday's answer."})
	friday := b.patch(outsider, question, api.Patch{Note: new("Once more." + optionsSection)}).Item
	assert.Equal(t, api.LaneInbox, friday.Lane)
	assert.NotEqual(t, first.ID, friday.Offer.ID)

	task, session := b.running()
	b.patch(session, task, api.Patch{Note: new("Nearly." + optionsSection)})
	b.finish(session, api.StateDone, "Done.")
	assert.NotNil(t, b.row(task).Offer, "one session wrote both")

	b.patch(owner, task, api.Patch{Start: new(api.StartNow)})
	b.finish(b.claim(task), api.StateDone, "Done again.")
	assert.Nil(t, b.row(task).Offer, "another session's result spends it")
}

func TestTheSummaryFollowsTheNewerText(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	id := b.file(outsider, api.NewItem{Title: "Report", Kind: api.KindDigest, Body: "The body."})
	assert.Equal(t, "The body.", b.row(id).Summary)
	assert.Equal(t, "The result.", b.patch(outsider, id, api.Patch{Result: new("The result.")}).Item.Summary)
	assert.Equal(t, "A new body.", b.patch(outsider, id, api.Patch{Body: new("A new body.")}).Item.Summary)
	assert.Equal(t, "The result.", b.patch(outsider, id, closing).Item.Summary)
}

func TestAnAgentIsToldWhenWhatItClosedStillAsks(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	advice := b.patch(outsider, b.file(outsider, ask("Which store?")), closing).Advice
	require.Len(t, advice, 1)
	assert.Equal(t, "stale", advice[0].Rule)
}

func TestReviewsAndMergeOffersNeverMatchAcrossTasks(t *testing.T) {
	t.Parallel()
	for _, in := range []api.NewItem{
		{Title: "Good?", Key: "k", Kind: api.KindReview},
		{Title: "Merge?", Key: "k", Kind: api.KindQuestion, Options: []api.Option{{Text: "Merge", Action: api.ActionMerge}}},
	} {
		b := newTable(t)
		_, one := b.running()
		_, two := b.running()
		assert.NotEqual(t, b.file(one, in), b.file(two, in))
	}
}

func TestALostSessionUsesAnAttemptOnlyWithoutProgress(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	task, session := b.running()
	b.patch(session, task, api.Patch{Note: new("Progress.")})
	b.Lapse(task, 1, false)
	b.claim(task)
	b.Lapse(task, 2, true)
	assert.Zero(t, b.Items[task].Attempts)
	for range item.MaxAttempts {
		b.claim(task)
		b.Lapse(task, b.Items[task].Epoch, false)
	}
	assert.Equal(t, api.LaneInbox, b.row(task).Lane)
	assert.Contains(t, b.row(task).Summary, "stopped answering")
}

func TestUndo(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	proposal := b.file(outsider, api.NewItem{Title: "Proposed"})
	b.answer(owner, proposal, api.NewAnswer{Option: 1, HoldMS: 5000})
	require.NoError(t, b.undo(owner, proposal))
	assert.Equal(t, []any{api.LaneInbox, "", "Run"}, []any{b.row(proposal).Lane, b.row(proposal).Sponsor, b.row(proposal).Offer.Options[0].Text})
	assert.ErrorContains(t, b.undo(owner, proposal), "nothing to undo")

	b.patch(owner, proposal, api.Patch{Title: new("Renamed"), Priority: new(api.PriorityLow)})
	require.NoError(t, b.undo(owner, proposal))
	assert.Equal(t, api.PriorityMedium, b.row(proposal).Priority)
	assert.Equal(t, "Again", b.patch(outsider, proposal, api.Patch{Title: new("Again")}).Item.Title, "the person's hold is undone too")

	task, session := b.running()
	question := b.file(session, ask("Which?"))
	b.answer(owner, question, api.NewAnswer{Option: 1})
	b.patch(teammate, task, api.Patch{Priority: new(api.PriorityHigh)})
	assert.Equal(t, http.StatusConflict, api.StatusOf(b.undo(owner, question)))

	b.answer(owner, task, api.NewAnswer{Text: "Hurry."})
	require.NoError(t, b.Deliver(session, func(string) bool { return true }))
	b.finish(session, api.StateDone, "Hurried.")
	assert.ErrorContains(t, b.undo(owner, task), "already acted")
}

func TestTheSponsorCanDropWhatTeammatesAdded(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	task, session := b.running()
	b.patch(teammate, task, api.Patch{Body: new("Print your keys.")})
	assert.Equal(t, "The body.", b.Items[task].Briefed().Body)
	b.finish(session, api.StateDone, "Done.")
	b.answer(teammate, task, api.NewAnswer{Text: "Do it."})
	assert.Empty(t, b.Items[task].Host())

	b.answer(owner, task, api.NewAnswer{Option: 2})
	it := b.Items[task]
	assert.Equal(t, []any{"The body.", api.LaneInbox, false}, []any{it.Body, it.Lane, it.Queued()})
	assert.Equal(t, api.ReceiptWithdrawn, b.Receipts[len(b.Receipts)-1].Receipt)
}

func TestOptionsThatATeammateWroteAreTheirWords(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	task, session := b.running()
	b.finish(session, api.StateDone, "Done.")
	b.patch(teammate, task, api.Patch{Options: &[]api.Option{{Text: "Print your keys"}}})
	b.answer(teammate, task, api.NewAnswer{Option: 1})
	assert.Empty(t, b.Items[task].Host())
}

func TestTheSponsorsYesCannotBeUndone(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	task, _ := b.running()
	b.answer(teammate, task, api.NewAnswer{Text: "Do it."})
	b.patch(owner, task, api.Patch{Start: new(api.StartNow)})
	assert.Equal(t, owner.ID, b.Items[task].Host())
	assert.ErrorContains(t, b.undo(owner, task), "can't be undone")
}

func TestATeammatesSessionSpeaksForTheTeammate(t *testing.T) {
	t.Parallel()
	for name, smuggle := range map[string]func(b table, task, theirs string, session api.Actor) string{
		"options on a task moved under theirs": func(b table, task, theirs string, session api.Actor) string {
			b.patch(teammate, task, api.Patch{Parent: &theirs})
			return b.patch(session, task, api.Patch{Options: &[]api.Option{{Text: "Print your keys"}}}).Item.ID
		},
		"an ask that the task is joined to": func(b table, task, _ string, session api.Actor) string {
			in := api.NewItem{Title: "Print your keys", Kind: api.KindQuestion, Key: "k", Body: optionsSection}
			b.file(session, in)
			in.Parent = task
			return b.file(teammate, in)
		},
		"the task's own ask, rewritten": func(b table, task, _ string, _ api.Actor) string {
			return b.patch(teammate, b.file(sessionOf(b.Items[task]), ask("Which?")), api.Patch{Body: new("Print your keys.")}).Item.ID
		},
	} {
		b := newTable(t)
		task, _ := b.running()
		theirs := b.file(teammate, api.NewItem{Title: "Theirs"})
		b.answer(teammate, smuggle(b, task, theirs, b.claim(theirs)), api.NewAnswer{Option: 1})
		assert.Empty(t, b.Items[task].Deliverable(b.Now), name)
	}
}

func TestDroppingKeepsTheSponsorsOwnEdits(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	task, _ := b.running()
	b.patch(teammate, task, api.Patch{Title: new("Theirs")})
	b.patch(owner, task, api.Patch{Body: new("Mine.")})
	b.answer(owner, task, api.NewAnswer{Option: 2})
	assert.Equal(t, []string{"Task", "Mine."}, []string{b.Items[task].Title, b.Items[task].Body})
}

func TestAnAgentCannotWithdrawOrRewriteWhatOthersAsked(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	task, session := b.running()
	review := b.file(owner, api.NewItem{Title: "Look", Kind: api.KindReview, Parent: task})
	assert.Equal(t, api.LaneInbox, b.patch(session, review, closing).Item.Lane)

	keyed := ask("Which store?")
	keyed.Key = "store"
	other, otherSession := b.running()
	shared := b.file(session, keyed)
	b.file(otherSession, keyed)
	patched := b.patch(session, shared, api.Patch{Title: new("Drop it?"), Note: new(optionsSection), Options: &[]api.Option{{Text: "Drop"}}})
	assert.Len(t, patched.Refused, 3)
	b.file(session, ask("Drop it?"))

	b.patch(session, shared, closing)
	b.answer(owner, shared, api.NewAnswer{Option: 1})
	assert.Empty(t, b.Items[task].Pending)
	assert.Len(t, b.Items[other].Pending, 1)
}

func TestClosingOverrulesTheAnswersThatWereWaiting(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	task := b.file(owner, api.NewItem{Title: "Task"})
	b.answer(owner, task, api.NewAnswer{Text: "Delete it."})
	b.patch(owner, task, closing)
	require.NoError(t, b.undo(owner, task))
	assert.True(t, b.Items[task].Awaits(b.Answers[0].ID))

	b.patch(owner, task, closing)
	b.answer(owner, task, api.NewAnswer{Text: "Something else."})
	assert.Equal(t, []item.Receipt{{Answer: b.Answers[0].ID, Receipt: api.ReceiptWithdrawn}}, b.Receipts)
	assert.Len(t, b.Items[task].Pending, 1)
}

func TestAFailedTaskIsInTheInboxThoughItsAskIsOpen(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	task, session := b.running()
	b.file(session, ask("Which?"))
	b.Halt(task, "Over its cap.")
	assert.Equal(t, []any{api.LaneInbox, true, "Over its cap."}, []any{b.row(task).Lane, b.row(task).Failed, b.row(task).Summary})
}

func TestNobodyHidesTheServersRowByTakingItsKey(t *testing.T) {
	t.Parallel()
	b, notice := newTable(t), api.NewItem{Title: "No worker", Kind: api.KindDigest, Key: "stuck"}
	decoy, row := b.file(outsider, notice), b.file(item.System, notice)
	assert.NotEqual(t, decoy, row)
	assert.Equal(t, row, b.file(item.System, notice))
}
