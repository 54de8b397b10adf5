package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

const repo = "https://forge.example.com/team/app.git"

var (
	lands        = api.WorkerStatus{Lands: true}
	mergeOptions = []api.Option{{Text: "Merge it", Action: api.ActionMerge, Recommended: true}, {Text: "Rework it"}}
)

func commit(n int) string { return fmt.Sprintf("%040x", n) }

// startApp starts a server with the project app, and a worker that can land its work.
func startApp(t *testing.T) (world, *api.Client) {
	t.Helper()
	w := startFleet(t)
	w.addProject(api.Project{Slug: "app", Repo: repo})
	return w, w.daemon("laptop", lands)
}

func (w world) appTask(title string) api.Item {
	w.t.Helper()
	return w.file(w.Owner, api.NewItem{Title: title, Project: "app"})
}

// tryLanding claims as a worker that can land, and gives nil if there is nothing for it.
func (w world) tryLanding(worker *api.Client) *api.Claim {
	claim, err := worker.Claim(w.t.Context(), api.ClaimRequest{Lands: true})
	assert.NoError(w.t, err)
	return claim
}

func (w world) landing(worker *api.Client) *api.Claim {
	w.t.Helper()
	claim := w.tryLanding(worker)
	require.NotNil(w.t, claim, "nothing was queued")
	return claim
}

func (w world) end(worker *api.Client, claim *api.Claim, in api.Finish) {
	w.t.Helper()
	_, err := worker.Finish(w.t.Context(), claim.ID, in)
	require.NoError(w.t, err)
}

func (w world) save(worker *api.Client, claim *api.Claim, commit string) error {
	return worker.PutCheckpoint(w.t.Context(), claim.ID, api.Checkpoint{Commit: commit, Size: int64(len(commit))}, strings.NewReader(commit))
}

// offered ends a session's turn with a merge offer on its task.
func (w world) offered(worker *api.Client, claim *api.Claim, commit string) api.Item {
	w.t.Helper()
	require.Empty(w.t, w.patch(w.Client(claim.Token), claim.Item.ID, api.Patch{Options: &mergeOptions}).Refused)
	require.NoError(w.t, w.save(worker, claim, commit))
	w.finish(worker, claim, api.StateDone, "It works.")
	return w.get(claim.Item.ID)
}

func (w world) ready(worker *api.Client, title, commit string) api.Item {
	w.t.Helper()
	w.appTask(title)
	return w.offered(worker, w.landing(worker), commit)
}

func (w world) refusePick(it api.Item, words string) {
	w.t.Helper()
	_, err := w.Owner.Answer(w.t.Context(), it.ID, api.NewAnswer{Offer: it.Offer.ID, Option: 1})
	refused(w.t, err, http.StatusConflict, words)
}

func TestAMergeLandsTheReviewedCommitAndClosesTheTaskAsWhoPicked(t *testing.T) {
	w, worker := startApp(t)
	teammate, task := w.teammate(), w.appTask("Add search")
	next := w.file(w.Owner, api.NewItem{Title: "Use search", After: []string{task.ID}})
	claim := w.landing(worker)
	assert.Contains(t, claim.Brief, `"action": "merge"`)
	assert.Equal(t, "owner@example.com", claim.Author.Email)

	session := w.Client(claim.Token)
	review := w.file(session, api.NewItem{Title: "Review search", Kind: api.KindReview})
	w.refusePick(w.patch(session, task.ID, api.Patch{Options: &mergeOptions}).Item, "still at work")
	early := w.get(task.ID)
	require.NoError(t, w.save(worker, claim, commit(1)))
	w.finish(worker, claim, api.StateDone, "Search works.")
	w.refusePick(early, "replaced")

	inbox, err := w.Owner.List(t.Context(), api.ListQuery{Lane: api.LaneInbox})
	require.NoError(t, err)
	require.Len(t, inbox.Items, 1, "a result and its review are one row")
	review = w.get(review.ID)
	assert.Equal(t, []string{"Search works.", commit(1)}, []string{review.Summary, review.Offer.Commit})

	w.answer(teammate, review.ID, api.NewAnswer{Offer: review.Offer.ID, Option: 1, HoldMS: api.MaxHoldMS})
	assert.Nil(t, w.tryLanding(worker), "it is held")
	review, err = teammate.Undo(t.Context(), review.ID)
	require.NoError(t, err)
	assert.Empty(t, w.get(task.ID).Merging)

	w.pick(teammate, review, 1)
	w.report(worker, api.WorkerStatus{})
	w.nothingQueuedFor(worker)
	assert.Contains(t, w.get(task.ID).Reason, "No worker that does merges")
	w.report(worker, lands)
	w.nothingQueuedFor(worker)
	merge := w.landing(worker)
	assert.Equal(t, &api.Merge{Commit: commit(1), By: api.Author{Name: "teammate@example.com", Email: "teammate@example.com"}}, merge.Merge)
	assert.Equal(t, []string{api.RuntimeMerge, "", ""}, []string{merge.Runtime, merge.Token, merge.Brief})
	refused(t, w.save(worker, merge, commit(2)), http.StatusConflict, "as it was reviewed")
	_, err = teammate.Undo(t.Context(), review.ID)
	refused(t, err, http.StatusConflict, "may have landed")
	assert.Equal(t, api.LaneLater, w.get(next.ID).Lane)

	for range 2 {
		w.end(worker, merge, api.Finish{Outcome: api.StateDone, Landed: commit(9)})
	}
	task = w.get(task.ID)
	assert.Equal(t, []any{api.LaneDone, api.LaneDone, commit(9)}, []any{task.Lane, w.get(review.ID).Lane, task.Merged})
	events, err := w.Owner.Events(t.Context(), task.ID, api.EventQuery{Newest: true, Limit: 1})
	require.NoError(t, err)
	assert.Equal(t, []any{api.EventClosed, "teammate@example.com"}, []any{events.Events[0].Type, events.Events[0].Actor.Name})
	assert.Equal(t, []api.Receipt{api.ReceiptWithdrawn, api.ReceiptHandled}, w.receipts(review.ID))
	_, err = teammate.Undo(t.Context(), task.ID)
	refused(t, err, http.StatusConflict, "can't be undone")
	claim = w.landing(worker)
	assert.Equal(t, next.ID, claim.Item.ID)
	assert.NotContains(t, claim.Brief, `"action": "merge"`)
}

func TestAMergeThatFailsGoesBackToTheAgentAndNoWordsAreLost(t *testing.T) {
	w, worker := startApp(t)
	task := w.ready(worker, "Add search", commit(1))
	next := w.file(w.Owner, api.NewItem{Title: "Use search", After: []string{task.ID}, Runtime: "other"})
	for n, step := range []api.Step{api.StepMerge, api.StepCheck} {
		w.pick(w.Owner, task, 1)
		output := strings.Repeat("noise\n", 10_000) + "FAIL \x00" + string(step)
		w.end(worker, w.landing(worker), api.Finish{Outcome: api.StateFailed, Failure: &api.Failure{Step: step, Output: output}})
		w.refusePick(task, "already answered")
		claim := w.landing(worker)
		assert.Nil(t, claim.Merge)
		assert.True(t, claim.CatchUp)
		assert.Contains(t, claim.Brief, "FAIL \uFFFD"+string(step))
		task = w.offered(worker, claim, commit(2+n))
		assert.Nil(t, w.tryLanding(worker), "what the agent then does needs a new pick")
	}

	w.pick(w.Owner, task, 1)
	w.finish(worker, w.landing(worker), api.StateStopped, "The base branch is protected.")
	task = w.get(task.ID)
	assert.Equal(t, []string{"The base branch is protected.", commit(3)}, []string{task.Summary, task.Offer.Commit})
	assert.Equal(t, api.LaneLater, w.get(next.ID).Lane, "the merge may yet be picked again")

	w.answer(w.Owner, task.ID, api.NewAnswer{Offer: task.Offer.ID, Option: 1, Text: "Then write the docs."})
	merge := w.landing(worker)
	w.answer(w.Owner, task.ID, api.NewAnswer{Text: "And a changelog."})
	assert.Empty(t, w.beat(worker, merge, nil).Answers)
	w.end(worker, merge, api.Finish{Outcome: api.StateDone, Landed: commit(9)})
	assert.Equal(t, api.LaneWorking, w.get(next.ID).Lane)
	claim := w.landing(worker)
	assert.False(t, claim.CatchUp)
	assert.Regexp(t, `(?s)Then write the docs.*And a changelog.*Merged as`, claim.Brief)
}

func TestAMergeOfferGoesStaleOrIsNeverMade(t *testing.T) {
	w, worker := startApp(t)
	w.addProject(api.Project{Slug: "notes"})
	task := w.appTask("Add search")
	claim := w.landing(worker)
	review := w.file(w.Client(claim.Token), api.NewItem{Title: "Merge it?", Kind: api.KindReview, Options: mergeOptions})
	_, err := w.Client(claim.Token).File(t.Context(), api.NewItem{Title: "News", Kind: api.KindDigest, Options: mergeOptions})
	refused(t, err, http.StatusUnprocessableEntity, "only on its own task")
	require.NoError(t, w.save(worker, claim, commit(1)))
	w.finish(worker, claim, api.StateDone, "")
	review = w.get(review.ID)

	w.answer(w.Owner, task.ID, api.NewAnswer{Text: "Rename it first."})
	w.refusePick(review, "still at work")
	claim = w.landing(worker)
	w.refusePick(review, "replaced")
	assert.Equal(t, api.LaneDone, w.get(review.ID).Lane)

	task = w.offered(worker, claim, commit(2))
	w.pick(w.Owner, task, 1)
	w.patch(w.Owner, task.ID, api.Patch{Project: new("notes")})
	assert.Nil(t, w.tryLanding(worker), "it was reviewed for another repository")

	w.patch(w.Owner, task.ID, api.Patch{Start: new(api.StartNow)})
	assert.Equal(t, mergeOptions[1].Text, w.offered(worker, w.landing(worker), commit(3)).Offer.Options[0].Text)
	assert.Contains(t, w.thread(w.Owner, task.ID), "no repository")

	task = w.appTask("Too large")
	claim = w.landing(worker)
	w.patch(w.Client(claim.Token), task.ID, api.Patch{Options: new(mergeOptions[:1])})
	require.NoError(t, w.save(worker, claim, commit(4)))
	w.end(worker, claim, api.Finish{Outcome: api.StateDone, Unsaved: true})
	assert.Nil(t, w.get(task.ID).Offer)
}

func TestAProjectMergesOneAtATimeOnEveryReplica(t *testing.T) {
	w, worker := startApp(t)
	workers := []*api.Client{worker, w.secondReplica().via(w.daemon("other", lands))}
	var tasks []api.Item
	for n := range 4 {
		tasks = append(tasks, w.ready(worker, fmt.Sprint("Task ", n), commit(n)))
	}
	for _, task := range tasks {
		w.pick(w.Owner, task, 1)
	}
	for range tasks {
		plain := w.task("No merge")
		var claims sync.WaitGroup
		var merges, others sync.Map
		for n := range 12 {
			claims.Go(func() {
				if claim := w.tryLanding(workers[n%2]); claim != nil && claim.Merge != nil {
					merges.Store(claim, workers[n%2])
				} else if claim != nil {
					others.Store(claim.Item.ID, true)
				}
			})
		}
		claims.Wait()
		_, started := others.Load(plain.ID)
		assert.True(t, started, "a merge holds up no other work")
		running := 0
		for claim, holder := range merges.Range {
			running++
			w.end(holder.(*api.Client), claim.(*api.Claim), api.Finish{Outcome: api.StateDone, Landed: commit(9)})
		}
		require.Equal(t, 1, running)
	}
}

func TestAFinishWithBadInputIsRefusedAndLosesNothing(t *testing.T) {
	w, worker := startApp(t)
	w.pick(w.Owner, w.ready(worker, "Add search", commit(1)), 1)
	merge := w.landing(worker)
	for words, in := range map[string]api.Finish{
		"names the commit": {},
		"names no commit":  {Landed: "main"},
		"no address":       {Pull: &api.PullRequest{URL: "javascript:alert(1)"}},
	} {
		in.Outcome = api.StateDone
		_, err := worker.Finish(t.Context(), merge.ID, in)
		refused(t, err, http.StatusUnprocessableEntity, words)
	}
	w.end(worker, merge, api.Finish{Outcome: api.StateDone, Landed: commit(9)})
}
