package server_test

import (
	"bufio"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

// mine gives the titles in one of a person's own lanes, read a row at a time, and checks its count.
func (w world) mine(c *api.Client, lane api.Lane) (titles []string) {
	w.t.Helper()
	for q := (api.ListQuery{Lane: lane, Scope: api.ScopeMine, Limit: 1}); ; {
		page, err := c.List(w.t.Context(), q)
		require.NoError(w.t, err)
		for _, row := range page.Items {
			titles = append(titles, row.Title)
		}
		if q.Cursor = page.Next; q.Cursor == "" {
			break
		}
	}
	counts, err := c.Counts(w.t.Context(), api.CountQuery{Scope: api.ScopeMine})
	require.NoError(w.t, err)
	count := map[api.Lane]int64{api.LaneInbox: counts.Inbox, api.LaneWorking: counts.Working, api.LaneLater: counts.Later}[lane]
	assert.EqualValues(w.t, len(titles), count, lane)
	return titles
}

func (w world) sql(statement string, args ...any) {
	w.t.Helper()
	_, err := w.Pool.Exec(w.t.Context(), statement, args...)
	require.NoError(w.t, err)
}

func TestACommentStartsNoAgentAndPutsTheRowInTheInboxOfWhomItNames(t *testing.T) {
	t.Parallel()
	w := start(t)
	worker, teammate := w.Worker(), w.teammate()
	w.file(w.Agent(), api.NewItem{Title: "Urgent", Kind: api.KindQuestion, Priority: api.PriorityUrgent})
	w.file(w.Agent(), question("Older"))
	task := w.task("Mentioned")
	claim, _ := w.claim(worker)
	w.file(w.Agent(), question("Newer"))

	for text, names := range map[string]int{"mail teammate@example.com or @nobody": 0, "What do you think, @Teammate?": 1, "@teammate@example.com's call": 1} {
		commented, err := w.Owner.Comment(t.Context(), task.ID, api.NewComment{Text: text})
		require.NoError(t, err)
		assert.Len(t, commented.Mentioned, names, text)
	}
	assert.Equal(t, []string{"Urgent", "Newer", "Mentioned", "Older"}, w.mine(teammate, api.LaneInbox))
	assert.Equal(t, []string{"Mentioned"}, w.mine(w.Owner, api.LaneWorking))

	_, err := teammate.Comment(t.Context(), task.ID, api.NewComment{Text: "Looks fine."})
	require.NoError(t, err)
	assert.NotContains(t, w.mine(teammate, api.LaneInbox), "Mentioned")
	assert.Contains(t, w.thread(w.Owner, task.ID), "Looks fine.")
	w.finish(worker, claim, api.StateDone, "Done.")
	w.nothingQueuedFor(worker)
}

func TestAnUnverifiedEmailIsMentionedOnlyIfNoVerifiedOneMatches(t *testing.T) {
	t.Parallel()
	w := start(t)
	colleague, err := w.teammate().Me(t.Context())
	require.NoError(t, err)
	w.sql(`WITH claimants AS (INSERT INTO people (id, email, verified) VALUES ('twin', 'teammate@example.com', false), ('guest', 'guest@example.com', false) RETURNING id)
		INSERT INTO members (workspace_id, person_id, role) SELECT w.id, c.id, 'member' FROM workspaces w, claimants c WHERE slug = 'acme'`)
	commented, err := w.Owner.Comment(t.Context(), w.task("Task").ID, api.NewComment{Text: "@teammate and @guest"})
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{colleague.Person, "guest"}, commented.Mentioned)
}

func TestASnoozeIsMineAloneAndEndsWhenTheRowEntersTheInboxAnew(t *testing.T) {
	t.Parallel()
	w := start(t)
	agent, teammate := w.Agent(), w.teammate()
	ask := w.file(agent, question("Which store?"))
	stream := w.open(w.Owner, "GET", "/stream", "")
	defer stream.Body.Close()

	var at api.Time
	require.NoError(t, json.Unmarshal([]byte(w.raw(w.Owner, "GET", "/time?text=tomorrow+9&zone=Asia/Tokyo", "").body), &at))
	assert.Zero(t, at.At.Hour(), "09:00 in Tokyo")
	_, err := w.Owner.Mark(t.Context(), ask.ID, api.MarksPatch{SnoozedUntil: &at.At})
	require.NoError(t, err)
	assert.Empty(t, w.mine(w.Owner, api.LaneInbox))
	assert.Equal(t, []string{"Which store?"}, w.mine(w.Owner, api.LaneLater))
	assert.Equal(t, []string{"Which store?"}, w.mine(teammate, api.LaneInbox))
	assert.Equal(t, at.At, w.get(ask.ID).SnoozedUntil)

	event, lines := "", bufio.NewScanner(stream.Body)
	for !strings.Contains(event, "event:") && lines.Scan() {
		event += lines.Text() + "\n"
	}
	assert.Equal(t, "id: 1\ndata: {\"item\":\""+ask.ID+"\"}\nevent: marks\n", event)

	w.pick(teammate, ask, 1)
	_, err = w.Owner.Mark(t.Context(), ask.ID, api.MarksPatch{SnoozedUntil: &at.At})
	refused(t, err, http.StatusConflict, "inbox")
	w.patch(agent, ask.ID, api.Patch{Options: &[]api.Option{{Text: "Again"}}})
	assert.Equal(t, []string{"Which store?"}, w.mine(w.Owner, api.LaneInbox))
}

func TestAnAskLeftUnansweredGoesToTheWholeTeam(t *testing.T) {
	t.Parallel()
	w := start(t)
	teammate := w.teammate()
	_, ask := w.asked(w.Worker())
	hourAgo := time.Now().Add(-time.Hour).UTC()
	w.sql(`UPDATE items SET owned_at = $2, state = (state::jsonb || jsonb_build_object('owned_at', $3::text))::json WHERE id = $1`, ask.ID, hourAgo, hourAgo.Format(time.RFC3339))
	for _, minutes := range []int{61, 0, 59} {
		assert.Empty(t, w.mine(teammate, api.LaneInbox))
		_, err := w.Owner.PatchSettings(t.Context(), api.SettingsPatch{EscalateMinutes: &minutes})
		require.NoError(t, err)
		require.NoError(t, w.Inbox.Sweep(t.Context(), true))
	}
	assert.Equal(t, []string{"Which store?"}, w.mine(teammate, api.LaneInbox))
}

func TestTheItemsOfSomebodyWhoLeftGoToTheTeam(t *testing.T) {
	t.Parallel()
	w := start(t)
	leaver := w.teammate()
	queued := w.file(leaver, api.NewItem{Title: "Queued"})
	w.file(leaver, question("Asked"))
	closed := w.file(leaver, api.NewItem{Title: "Closed"})
	w.patch(leaver, closed.ID, api.Patch{Status: new(api.StatusDone)})
	w.sql("DELETE FROM members WHERE role = 'member'")
	require.NoError(t, w.Inbox.Sweep(t.Context(), false))
	assert.ElementsMatch(t, []string{"Queued", "Asked"}, w.mine(w.Owner, api.LaneInbox))

	worker := w.Worker()
	w.nothingQueuedFor(worker)
	w.pick(w.Owner, w.get(queued.ID), 1)
	w.answer(w.Owner, closed.ID, api.NewAnswer{Text: "Once more."})
	assert.ElementsMatch(t, []string{"Queued", "Closed"}, w.mine(w.Owner, api.LaneWorking))
	w.claim(worker)
	w.claim(worker)
}

func TestATaskWaitsForOthersAndForItsTime(t *testing.T) {
	t.Parallel()
	w := start(t)
	worker, chain := w.Worker(), []api.Item{w.task("Step")}
	for range 4 {
		chain = append(chain, w.file(w.Owner, api.NewItem{Title: "Step", After: []string{chain[len(chain)-1].ID}}))
	}
	_, err := w.Owner.Patch(t.Context(), chain[0].ID, api.Patch{After: &[]string{chain[4].ID}})
	refused(t, err, http.StatusUnprocessableEntity, "wait for itself")
	w.patch(w.Owner, chain[4].ID, api.Patch{NotBefore: new(time.Now().Add(time.Second))})
	for _, step := range chain {
		claim, _ := w.claim(worker)
		assert.Equal(t, step.ID, claim.Item.ID)
		w.nothingQueuedFor(worker)
		w.finish(worker, claim, api.StateDone, "Done.")
	}
}

func TestAStoppedTaskWaitsInTheInboxUntilItIsRetried(t *testing.T) {
	t.Parallel()
	w := start(t)
	worker, task := w.Worker(), w.task("Runaway")
	w.claim(worker)
	stopped, err := w.Owner.Stop(t.Context(), task.ID)
	require.NoError(t, err)
	assert.Equal(t, api.LaneInbox, stopped.Lane)
	w.nothingQueuedFor(worker)
	w.patch(w.Owner, task.ID, api.Patch{Start: new(api.StartNow)})
	w.claim(worker)
}
