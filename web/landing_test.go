package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/review/reviewtest"
	"github.com/intray/intray/web/browsertest"
)

func TestAReviewShowsItsTasksWorkAndMergesIt(t *testing.T) {
	w := startWork(t)
	commit := w.send(reviewtest.Files{"a.txt": "done\n"})
	w.file(w.Client(w.running.Token), api.NewItem{Kind: api.KindReview, Title: "Merge the fix?", Options: []api.Option{{Text: "Yes", Action: api.ActionMerge}}})
	w.finish(w.running, api.StateDone, "The total is right now.")
	tab := w.browse()
	tab.Visit(w.URL + "/all")
	tab.Live()
	tab.See(selected+" .option", "merges into trunk")
	tab.Press("d")
	tab.See("#outcome", "The total is right now.")
	tab.See(".added", "done")
	tab.Press("1")
	w.next() // once the hold is over
	require.Equal(t, commit, w.running.Merge.Commit)

	w.show(tab, w.path())
	tab.See(".facts", "Merging")
	_, err := w.worker.Finish(t.Context(), w.running.ID, api.Finish{Outcome: api.StateDone, Landed: commit})
	require.NoError(t, err)
	tab.See(".facts", "Merged as "+commit[:7])
}

func TestSettingAProjectUpAndTryingItsWork(t *testing.T) {
	w := startWork(t)
	ctx, task := t.Context(), w.running.Item.ID
	tab := w.browse()
	w.show(tab, "/projects/shop/settings")
	for name, text := range map[string]string{"setup": "npm ci\nmake", "check": "npm test", "preview": "npm start", "copy": ".env\n\n my keys.json \n"} {
		tab.Fill("[name="+name+"]", text)
	}
	tab.Choose("[name=land]", api.LandPullRequest)
	tab.Submit()
	tab.See("#toast", "Saved shop")
	tab.Audit()
	project := w.storedProjects()[0]
	assert.Equal(t, api.Commands{Setup: "npm ci\nmake", Check: "npm test", Preview: "npm start"}, project.Commands())
	assert.Equal(t, []string{".env", "my keys.json"}, project.Copy)

	commit := w.send(reviewtest.Files{"a.txt": "done\n"})
	w.offerMerge()
	pull := &api.PullRequest{URL: "https://example.com/shop/pull/7", Number: 7, Commit: commit}
	_, err := w.worker.Finish(ctx, w.running.ID, api.Finish{Outcome: api.StateDone, Pull: pull})
	require.NoError(t, err)
	_, err = w.worker.ReportStatus(ctx, api.WorkerStatus{Lands: true, Allowed: []string{project.Commands().Digest(project.Repo)}})
	require.NoError(t, err)
	w.show(tab, w.path())
	tab.See(".option", "merges its pull request into trunk")
	tab.See("#pull a[href='"+pull.URL+"'][rel='noopener noreferrer']", "Pull request #7")
	tab.See("#trying", "intray checkout "+task)

	tab.Click("#start-preview")
	tab.See("#previewing", "starting")
	require.NoError(t, w.worker.ReportPreview(ctx, task, api.PreviewReport{ID: w.item(task).Preview.ID, URL: "http://localhost:4100/"}))
	tab.See("#previewing a[target=_blank]", "http://localhost:4100/")
	tab.Audit()
	tab.Click("#stop-preview")
	tab.See("#start-preview", "")
	assert.Nil(t, w.item(task).Preview)

	_, err = w.Owner.Take(ctx, task)
	require.NoError(t, err)
	tab.See(".facts", "You have taken it over")
	tab.See("#trying", "intray give "+task)
	viewer := w.visitor(auth.RoleViewer)
	w.show(viewer, w.path())
	viewer.See(".facts", "owner@example.com has taken it over")
	assert.Zero(t, browsertest.Eval[int](viewer, `document.querySelectorAll("#trying button").length`))
}
