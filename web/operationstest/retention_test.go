package operationstest

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/retention"
	"github.com/intray/intray/server/review/reviewtest"
	"github.com/intray/intray/server/servertest"
)

var month = retention.Days{Logs: 30, Checkpoints: 30, Mentions: 30, Payloads: 30, Deliveries: 30}

// sweep sweeps as three replicas at once.
func (s *scene) sweep(keep retention.Days) {
	s.t.Helper()
	var replicas errgroup.Group
	for range 3 {
		replicas.Go(func() error { return (&retention.Service{Pool: s.Pool, Keep: keep}).Sweep(s.t.Context()) })
	}
	require.NoError(s.t, replicas.Wait())
}

func TestOnlyTheWorkOfTasksLongDoneExpires(t *testing.T) {
	t.Parallel()
	s, ctx := start(t, servertest.Options{}), t.Context()
	worker, repo := s.Worker(), reviewtest.New(t, reviewtest.Files{"a.txt": "0\n"})
	run := func(in api.NewItem, closed bool) *api.Claim {
		session := s.claim(worker, in)
		require.NoError(t, worker.WriteLog(ctx, session.ID, api.Log{Lines: []string{"one", "two"}}))
		repo.Send(worker, session.ID, reviewtest.Files{"a.txt": in.Title})
		must(worker.Finish(ctx, session.ID, api.Finish{Outcome: api.StateDone, Result: "Done."}))
		if closed {
			must(s.Owner.Patch(ctx, session.Item.ID, api.Patch{Status: new(api.StatusDone)}))
		}
		s.sql("INSERT INTO marks SELECT workspace_id, person_id, $1, true, 'epoch', 0 FROM members", session.Item.ID)
		return session
	}
	old, unread := run(api.NewItem{Title: "Closed long ago"}, true), run(api.NewItem{Title: "Still in the inbox"}, false)
	recent, child := run(api.NewItem{Title: "Closed lately"}, true), run(api.NewItem{Title: "Part of what goes on", Parent: unread.Item.ID}, true)
	s.sql(`UPDATE items SET state = jsonb_set(state::jsonb, '{updated_at}', to_jsonb(now() - interval '31 days')) WHERE id <> $1`, recent.Item.ID)
	s.sql(`UPDATE sessions SET ended_at = now() - interval '40 days'; UPDATE checkpoints SET at = now() - interval '40 days'`)
	s.sql("INSERT INTO marks SELECT workspace_id, person_id, 'snoozed', false, now(), 0 FROM members")
	events := s.count("events")

	s.sweep(retention.Days{})
	assert.Equal(t, []int{8, 4, 4}, []int{s.count("log_lines"), s.count("checkpoint_chunks"), s.count("marks")}, "0 keeps for ever")
	s.sweep(month)
	for _, kept := range []*api.Claim{unread, recent, child} {
		assert.Equal(t, api.Log{Lines: []string{"one", "two"}}, must(s.Owner.ReadLog(ctx, kept.ID, api.LogQuery{})), kept.Item.Title)
		assert.NoError(t, s.Owner.DownloadCheckpoint(ctx, kept.Item.ID, new(strings.Builder)), kept.Item.Title)
	}
	assert.Equal(t, []int{3, 3, 3, events}, []int{s.count("checkpoint_chunks"), s.count("diff_files"), s.count("marks"), s.count("events")})

	require.NoError(t, worker.WriteLog(ctx, old.ID, api.Log{Offset: 1, Lines: []string{"late"}}))
	log := must(s.Owner.ReadLog(ctx, old.ID, api.LogQuery{}))
	assert.True(t, log.Expired)
	require.Len(t, log.Lines, 1)
	assert.Contains(t, log.Lines[0], "expired")
	_, err := s.Owner.TaskCheckpoint(ctx, old.Item.ID)
	assert.Equal(t, http.StatusGone, api.StatusOf(err))
	_, err = s.Owner.Diff(ctx, old.Item.ID, api.DiffQuery{})
	assert.Equal(t, http.StatusGone, api.StatusOf(err))
	assert.Contains(t, s.send("GET "+pages+"/items/"+old.Item.ID, "").body, "checkpoint and diff expired")

	// The task can still be taken up again, from nothing.
	must(s.Owner.Answer(ctx, old.Item.ID, api.NewAnswer{Text: "Once more."}))
	_, err = s.Owner.TaskCheckpoint(ctx, old.Item.ID)
	assert.Equal(t, http.StatusNotFound, api.StatusOf(err))
	again := must(worker.Claim(ctx, api.ClaimRequest{Runtimes: []string{api.RuntimeClaude}, Wait: api.ClaimWait}))
	commit := repo.Send(worker, again.ID, reviewtest.Files{"a.txt": "anew"})
	assert.Equal(t, commit, must(s.Owner.TaskCheckpoint(ctx, old.Item.ID)).Commit)
}

func TestDeliveriesAndRepliesExpireWithoutWaitingForWriters(t *testing.T) {
	t.Parallel()
	s, ctx := start(t, servertest.Options{Operations: server.OperationsConfig{Keep: month}}), t.Context()
	hook := must(s.Owner.CreateHook(ctx, api.NewHook{Name: "alerts", Source: "generic"}))
	for _, title := range []string{"Old", "New"} {
		s.send("POST "+hook.URL, `{"title":"`+title+`"}`, "Authorization", "Bearer "+hook.Secret)
	}
	s.sql(`DELETE FROM replies;
		UPDATE hook_deliveries SET at = at - interval '31 days' WHERE n = 1;
		INSERT INTO replies SELECT id, int4send(n), '', '', now() - interval '23.5 hours' - n * interval '1 hour' FROM workspaces, generate_series(0, 7000) n;
		INSERT INTO deliveries (workspace_id, id, channel_id, person_id, kind, address, test, state, created_at)
		SELECT id, state || days, '', '', 'webhook', '', false, state, now() - days * interval '1 day'
		FROM workspaces, (VALUES ('sent', 31), ('sent', 29)) v (state, days)`)
	writer := must(s.Pool.Begin(ctx))
	must(writer.Exec(ctx, "SELECT FROM heads, replies WHERE key = int4send(1) FOR UPDATE"))
	s.sweep(month)
	require.NoError(t, writer.Rollback(ctx))

	// The server's own sweep may hold a few rows for a moment.
	require.Eventually(t, func() bool {
		return s.count("replies WHERE key <> int4send(1)") == 1 && s.count("deliveries") == 1 && s.count("hook_deliveries WHERE payload = ''") == 1
	}, patience, tick)
	assert.Equal(t, 30, must(s.Owner.NotificationLog(ctx)).KeepDays)
	assert.Contains(t, s.send("GET "+pages+"/notifications", "").body, "Entries expire after 30 days.")

	entries := must(s.Owner.HookDeliveries(ctx, hook.ID))
	assert.Equal(t, []bool{false, true}, []bool{entries[0].Expired, entries[1].Expired})
	_, err := s.Owner.ReplayDelivery(ctx, hook.ID, entries[1].ID)
	assert.Equal(t, http.StatusGone, api.StatusOf(err))
	assert.Contains(t, must(s.Owner.HookDelivery(ctx, hook.ID, entries[0].ID)).Payload, "New")
	assert.Contains(t, s.send("GET "+pages+"/hooks/"+hook.ID, "").body, "Its payload has expired")
}

func TestCredentialsAndLogsHaveCaps(t *testing.T) {
	t.Parallel()
	s, ctx := start(t, servertest.Options{}), t.Context()
	worker := s.Worker()
	session := s.claim(worker, api.NewItem{Title: "Chatty"})
	lines := slices.Repeat([]string{strings.Repeat("x", 60_000)}, 50)
	for run := range 14 {
		for range 2 { // a repeat costs nothing
			require.NoError(t, worker.WriteLog(ctx, session.ID, api.Log{Offset: run * len(lines), Lines: lines}))
		}
	}
	assert.Equal(t, 12*len(lines)+1, s.count("log_lines"))
	assert.Contains(t, must(s.Owner.ReadLog(ctx, session.ID, api.LogQuery{Offset: 12 * len(lines)})).Lines[0], "clipped")

	s.sql(`INSERT INTO tokens (id, hash, kind, person_id, workspace_id, name, shared)
		SELECT n, int4send(n), 'agent', person_id, workspace_id, '', false FROM members, generate_series(1, 995) n`)
	var makers errgroup.Group
	for range 10 {
		makers.Go(func() error { _, err := s.Owner.CreateToken(ctx, api.NewToken{Kind: "agent"}); return err })
	}
	assert.ErrorContains(t, makers.Wait(), "Revoke one first")
	assert.Equal(t, 1000, s.count("tokens WHERE workspace_id IS NOT NULL"))

	person := must(s.Guard.Token(ctx, s.Owner.Token)).PersonID
	for range auth.MaxBrowsers + 5 {
		must(auth.IssueBrowser(ctx, s.Pool, person, "Another"))
		s.Link(servertest.OwnerEmail)
	}
	assert.Equal(t, []int{auth.MaxBrowsers, auth.MaxBrowsers}, []int{s.count("tokens WHERE kind = 'browser'"), s.count("tokens WHERE kind = 'link'")})
}
