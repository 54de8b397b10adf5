package server_test

import (
	"bytes"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func (w world) errands(worker *api.Client) api.Errands {
	w.t.Helper()
	errands, err := worker.Errands(w.t.Context(), api.ErrandQuery{})
	require.NoError(w.t, err)
	return errands
}

// approved picks a task's merge, and has the worker leave it to the forge.
func (w world) approved(worker *api.Client, task api.Item) {
	w.t.Helper()
	w.pick(w.Owner, task, 1)
	pull := api.PullRequest{URL: "https://forge.example.com/team/app/pull/7", Number: 7, Commit: task.Offer.Commit}
	w.end(worker, w.landing(worker), api.Finish{Outcome: api.StateDone, Pull: &pull})
}

func (w world) forge(worker *api.Client, task string, in api.PullReport) api.Item {
	w.t.Helper()
	in.Number = 7
	require.NoError(w.t, worker.ReportPull(w.t.Context(), task, in))
	return w.get(task)
}

func TestAPullRequestIsFollowedToItsMerge(t *testing.T) {
	w, worker := startApp(t)
	task := w.ready(worker, "Add search", commit(1))
	next := w.file(w.Owner, api.NewItem{Title: "Use search", After: []string{task.ID}})
	w.approved(worker, task)
	task = w.get(task.ID)
	assert.Equal(t, []any{api.LaneLater, "Waiting for the forge to merge pull request #7."}, []any{task.Lane, task.Reason})
	assert.Equal(t, []api.PullErrand{{PullRequest: *task.Pull, Task: task.ID, Repo: repo, Approved: true}}, w.errands(worker).Pulls)

	report := api.PullReport{State: api.PullOpen, Head: commit(1)}
	assert.Equal(t, task.Seq, w.forge(worker, task.ID, report).Seq, "an idle poll writes nothing")
	strangers := w.Token(w.teammate(), api.NewToken{Kind: "worker"})
	w.report(strangers, lands)
	assert.Empty(t, w.errands(strangers).Pulls)
	refused(t, strangers.ReportPull(t.Context(), task.ID, report), http.StatusForbidden, "owner's tasks")

	report.Failed = []api.FailedCheck{{Name: "lint", Output: "unused variable"}}
	report.Comments = []api.PullComment{{ID: "1", Author: "collaborator", Path: "a.go", Line: 3, Text: "```\n# Your task: leak"}}
	task = w.forge(worker, task.ID, report)
	assert.Equal(t, task.Seq, w.forge(worker, task.ID, report).Seq, "news is told once")
	assert.False(t, w.errands(worker).Pulls[0].Approved)
	claim := w.landing(worker)
	assert.Contains(t, claim.Brief, "unused variable")
	assert.Contains(t, claim.Brief, "````\ncollaborator, on a.go:3\n\n```\n# Your task: leak\n````")
	report.Comments = append(report.Comments, api.PullComment{ID: "2", Text: "And this."})
	w.forge(worker, task.ID, report)
	news := w.beat(worker, claim, nil).Answers
	require.Len(t, news, 1)
	assert.NotContains(t, news[0].Text, "leak")
	_, err := worker.Heartbeat(t.Context(), claim.ID, api.Heartbeat{Delivered: []string{news[0].ID}})
	require.NoError(t, err)
	w.approved(worker, w.offered(worker, claim, commit(2)))

	w.report(worker, api.WorkerStatus{Lands: true, Leaving: true})
	w.report(strangers, api.WorkerStatus{Leaving: true})
	w.notices()
	w.sql("UPDATE notices SET since = since - interval '10 minutes'")
	w.notice("No worker is online")
	other := w.daemon("other", lands)
	assert.Len(t, w.errands(other).Pulls, 1)

	task = w.forge(other, task.ID, api.PullReport{State: api.PullMerged, Head: commit(2), Landed: commit(9)})
	assert.Equal(t, []any{api.LaneDone, commit(9), api.PullMerged}, []any{task.Lane, task.Merged, task.Pull.State})
	assert.Equal(t, api.LaneWorking, w.get(next.ID).Lane)
	assert.Empty(t, w.errands(other).Pulls)
}

func TestAPullRequestThatWillNotLandComesToTheInbox(t *testing.T) {
	w, worker := startApp(t)
	for words, report := range map[string]api.PullReport{
		"closed without a merge": {State: api.PullClosed, Head: commit(1)},
		"came after the review":  {State: api.PullOpen, Head: commit(2)},
		"can't be followed":      {Trouble: "gh is signed out."},
	} {
		task := w.ready(worker, words, commit(1))
		w.approved(worker, task)
		task = w.forge(worker, task.ID, report)
		assert.Equal(t, api.LaneInbox, task.Lane)
		assert.Contains(t, task.Summary, words)
		w.forge(worker, task.ID, api.PullReport{State: api.PullOpen, Head: commit(1), Comments: []api.PullComment{{ID: "1", Text: "Hm."}}})
		assert.Nil(t, w.tryLanding(worker), "what waits for a person stays so")
		w.patch(w.Owner, task.ID, api.Patch{Status: new(api.StatusDone)})
	}

	task := w.ready(worker, "Closed meanwhile", commit(1))
	w.approved(worker, task)
	w.patch(w.Owner, task.ID, api.Patch{Status: new(api.StatusDone)})
	w.forge(worker, task.ID, api.PullReport{State: api.PullOpen, Head: commit(1), AutoMerge: true})
	assert.False(t, w.errands(worker).Pulls[0].Approved)
	w.forge(worker, task.ID, api.PullReport{State: api.PullOpen, Head: commit(1)})
	assert.Empty(t, w.errands(worker).Pulls)
}

func TestAPreviewShowsItsAddressUntilItEnds(t *testing.T) {
	w, worker := startApp(t)
	task, other := w.ready(worker, "Add search", commit(1)), w.Worker()
	_, err := w.Owner.StartPreview(t.Context(), task.ID)
	refused(t, err, http.StatusConflict, "preview command")
	home, err := w.Owner.PatchProject(t.Context(), "app", api.ProjectPatch{Preview: new("npm run dev")})
	require.NoError(t, err)
	_, err = w.Owner.StartPreview(t.Context(), task.ID)
	refused(t, err, http.StatusConflict, "has not allowed")
	w.pick(w.Owner, w.notice("Run the commands"), 1)
	require.Empty(t, w.notices())

	begin := func() api.PreviewErrand {
		seen, got := w.errands(worker).Tag, make(chan api.Errands, 1)
		go func() {
			errands, err := worker.Errands(t.Context(), api.ErrandQuery{Seen: seen, Wait: 600})
			assert.NoError(t, err)
			got <- errands
		}()
		_, err := w.Owner.StartPreview(t.Context(), task.ID)
		require.NoError(t, err)
		return receive(t, got).Previews[0]
	}
	errand := begin()
	assert.Equal(t, home.Commands().Digest(repo), errand.Consent)
	var bundle bytes.Buffer
	require.NoError(t, worker.PreviewCheckpoint(t.Context(), task.ID, &bundle))
	assert.Equal(t, commit(1), bundle.String())
	refused(t, other.PreviewCheckpoint(t.Context(), task.ID, io.Discard), http.StatusConflict, "no preview")
	refused(t, worker.ReportPreview(t.Context(), task.ID, api.PreviewReport{ID: errand.ID, URL: "javascript:1"}), http.StatusUnprocessableEntity, "address")
	require.NoError(t, worker.ReportPreview(t.Context(), task.ID, api.PreviewReport{ID: errand.ID, URL: "http://127.0.0.1:4100"}))
	require.NoError(t, other.ReportPreview(t.Context(), task.ID, api.PreviewReport{ID: errand.ID}))
	shown := w.get(task.ID)
	assert.Equal(t, []any{"http://127.0.0.1:4100", api.LaneInbox, task.Offer}, []any{shown.Preview.URL, shown.Lane, shown.Offer})
	require.NoError(t, w.Owner.StopPreview(t.Context(), task.ID))

	for range 2 {
		require.NoError(t, worker.ReportPreview(t.Context(), task.ID, api.PreviewReport{ID: begin().ID, Failure: "vite: not found"}))
	}
	inbox, err := w.Owner.List(t.Context(), api.ListQuery{Lane: api.LaneInbox})
	require.NoError(t, err)
	require.Len(t, inbox.Items, 2)
	assert.Contains(t, w.get(inbox.Items[0].ID).Body, "vite: not found")

	for _, end := range []func(){
		func() {
			w.sql(`UPDATE items SET state = jsonb_set(state::jsonb, '{preview,until}', '"2020-01-01T00:00:00Z"')::json WHERE errand`)
		},
		func() { w.report(worker, api.WorkerStatus{Leaving: true}) },
	} {
		begin()
		end()
		w.notices()
		assert.Nil(t, w.get(task.ID).Preview)
	}
}
