package item_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

var mergeOptions = []api.Option{{Text: "Merge", Action: api.ActionMerge}, {Text: "Rework"}}

func offersMerge(it *item.Item) bool {
	offer := it.Row().Offer
	return offer != nil && slices.Contains(offer.Options, mergeOptions[0])
}

func awaitsForge(it *item.Item) bool {
	pull, _ := it.Watched()
	return pull.Approved
}

// landingCommand mostly takes an item a step nearer to its merge, so that games get that far.
func (g *game) landingCommand(actor api.Actor, it *item.Item) error {
	b, session := g.board, sessionOf(it)
	if actor.Kind != api.ActorPerson {
		actor = owner
	}
	switch {
	case g.IntN(15) == 0:
		_, err := b.Stop(actor, it.ID)
		return err
	case g.IntN(20) == 0:
		return b.Take(actor, it.ID)
	case it.Taker != nil && g.IntN(2) == 0:
		err := b.Contribute(actor, it.ID)
		if err == nil {
			g.work[it.ID] = b.NewID()
		}
		return err
	case it.Taker != nil:
		return b.Give(actor, it.ID, "")
	case it.Pull != nil && g.IntN(3) == 0:
		b.ReportPull(it.ID, api.PullReport{
			State: oneOf(g, api.PullOpen, api.PullOpen, api.PullClosed, api.PullMerged), Head: oneOf(g, it.Pull.Commit, it.Pull.Commit, "other"),
			Landed: b.NewID(), Comments: []api.PullComment{{ID: oneOf(g, "1", "2", "3")}},
		})
		return nil
	case it.Queued():
		return g.claim(it)
	case it.Merge != nil:
		return b.Finish(session, oneOf(g,
			api.Finish{Outcome: api.StateDone, Landed: b.NewID()},
			api.Finish{Outcome: api.StateDone, Pull: &api.PullRequest{Commit: it.Reviewed}},
			api.Finish{Outcome: api.StateFailed, Failure: &api.Failure{Step: api.StepMerge}},
		))
	case it.Session != nil && b.OffersMerge(it.ID):
		b.Checkpoints = map[string]string{it.ID: g.work[it.ID]}
		defer clear(b.Checkpoints)
		return b.Finish(session, api.Finish{Outcome: api.StateDone, Pull: sometimes(g, api.PullRequest{Commit: g.work[it.ID]})})
	case it.Session != nil && g.IntN(2) == 0:
		_, err := b.File(session, api.NewItem{Title: "Review", Kind: api.KindReview, Options: mergeOptions})
		return err
	case it.Session != nil:
		_, err := b.Patch(session, it.ID, api.Patch{Options: &mergeOptions})
		return err
	case offersMerge(it):
		_, err := b.Answer(actor, it.ID, api.NewAnswer{Offer: it.Offer.ID, Option: 1, Text: oneOf(g, "", "", "And more."), HoldMS: oneOf(g, 0, 3000)})
		return err
	}
	_, err := b.Patch(actor, it.ID, api.Patch{Start: new(api.StartNow)})
	return err
}

// checkLanding holds that only the work as it was reviewed can be merged, and that no pick is left hanging.
func (g *game) checkLanding(it *item.Item) {
	must, task := g.about(it), it
	if len(it.Askers) > 0 {
		task = g.stored[it.Askers[0]]
	}
	if offersMerge(it) {
		must(it.Offer.Commit == g.work[task.ID] || it.Offer.Commit == "" && task.Session != nil, "a merge is offered only of the latest work")
		must(task.Merge == nil && task.Taker == nil, "work is merged once, and not under somebody's hands")
	}
	if it.Merge != nil {
		must(it.Session != nil && it.Merge.Offer.Commit == g.work[it.ID], "a merge is live, and of the latest work")
		must(len(it.Deliverable(g.board.Now)) == 0, "a merge is told nothing")
	}
	if awaitsForge(it) {
		must(it.Pull.Commit == g.work[it.ID], "the forge merges only the latest work")
	}
	must(it.Taker == nil || it.Session == nil, "what was taken over doesn't run")
}

func TestALostMergeIsRunAgainAndNeverTakenBack(t *testing.T) {
	t.Parallel()
	b := newTable(t)
	id, session := b.running()
	b.patch(session, id, api.Patch{Options: &mergeOptions})
	b.Checkpoints[id] = "reviewed"
	b.finish(session, api.StateDone, "Done.")
	b.answer(owner, id, api.NewAnswer{Option: 1})
	lost := b.claim(id)

	b.Lapse(id, 2, true)
	b.Retake(worker, id, 2)

	require.Error(t, b.Finish(lost, api.Finish{Outcome: api.StateDone, Landed: "landed"}))
	require.ErrorContains(t, b.undo(owner, id), "may have landed")
	require.NoError(t, b.Finish(b.claim(id), api.Finish{Outcome: api.StateDone, Landed: "landed"}))
	assert.Equal(t, api.LaneDone, b.row(id).Lane)
}
