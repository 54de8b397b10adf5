package notify_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/jobs"
	"github.com/intray/intray/server/notify"
	"github.com/intray/intray/server/servertest"
)

func verified(t *testing.T, c call, secret string) (event api.WebhookEvent) {
	t.Helper()
	require.NoError(t, must(standardwebhooks.NewWebhook(secret)).Verify(c.body, c.Header))
	require.NoError(t, json.Unmarshal(c.body, &event))
	return event
}

func TestAWebhookKeepsItsIDThroughFailuresAndARestart(t *testing.T) {
	t.Parallel()
	s, r, ctx := start(t, notify.Config{}), receive(t, created), t.Context()
	other := s.replica()
	hook := must(s.Owner.AddChannel(ctx, api.NewChannel{Kind: api.ChannelWebhook, URL: r.url + "/private-path"}))
	r.statuses <- http.StatusTooManyRequests
	r.statuses <- http.StatusInternalServerError

	must(s.Owner.File(ctx, api.NewItem{Title: "Upgrade the parser"}))
	worker := s.Worker()
	claim := must(worker.Claim(ctx, api.ClaimRequest{}))
	must(worker.Finish(ctx, claim.ID, api.Finish{Outcome: api.StateDone, Result: "The parser is upgraded."}))
	first, second := next(t, r.calls), next(t, r.calls)
	assert.GreaterOrEqual(t, second.at.Sub(first.at), retryAfter)
	s.Stop()
	other.Stop()

	s.Server = s.replica()
	s.replica()
	third := next(t, r.calls)
	entry := s.settled(s.Owner)
	for _, c := range []call{first, second, third} {
		event := verified(t, c, hook.Secret)
		assert.Equal(t, "inbox.entered", event.Type)
		assert.Equal(t, "The parser is upgraded.", event.Data.Item.Result)
		assert.Equal(t, entry.ID, c.Header.Get("webhook-id"))
	}
	assert.Equal(t, api.NotificationSent, entry.State)
	assert.Equal(t, 3, entry.Attempts)
	assert.Empty(t, r.calls)
	for _, text := range []string{hook.Secret, "private-path", "parser"} {
		assert.NotContains(t, s.stored(), text)
	}
}

func TestAWebhookIsAnAdminsAndEndsWhenItIsGone(t *testing.T) {
	t.Parallel()
	s, r, ctx := start(t, notify.Config{}), receive(t, created), t.Context()
	in := api.NewChannel{Kind: api.ChannelWebhook, URL: r.url}
	_, err := s.member.AddChannel(ctx, in)
	assert.Equal(t, http.StatusForbidden, api.StatusOf(err))

	first, again := must(s.Owner.Once("key").AddChannel(ctx, in)), must(s.Owner.Once("key").AddChannel(ctx, in))
	assert.NotEqual(t, first.Secret, again.Secret, "a replay rotates it")
	assert.Equal(t, []api.Channel{{ID: first.ID, Kind: api.ChannelWebhook, Address: r.url[len("http://"):], Confirmed: true}},
		must(s.Owner.Notifications(ctx)).Channels)
	assert.Equal(t, api.NotificationSent, must(s.Owner.TestChannel(ctx, first.ID)).State)
	assert.Equal(t, "test", verified(t, next(t, r.calls), again.Secret).Type)

	own := must(s.Owner.File(ctx, api.NewItem{Kind: api.KindQuestion, Title: "A note to myself"}))
	assert.Len(t, s.log(s.Owner), 1, "one's own act is no news")
	must(s.Owner.Patch(ctx, own.ID, api.Patch{Owner: new(s.id(s.member))}))
	assert.Equal(t, "inbox.assigned", verified(t, next(t, r.calls), again.Secret).Type)
	s.settled(s.Owner)

	r.statuses <- http.StatusGone
	s.ask("Still there?")
	assert.Contains(t, s.settled(s.Owner).Detail, "410 Gone, so the channel was removed")
	assert.Empty(t, must(s.Owner.Notifications(ctx)).Channels)
	assert.Empty(t, must(s.member.Notifications(ctx)).Channels)
	assert.Empty(t, s.log(s.member))
}

func TestWithoutTheOperatorsLeaveLoopbackIsNotCalled(t *testing.T) {
	t.Parallel()
	server, r, ctx := servertest.Start(t, servertest.Options{}), receive(t, created), t.Context()
	s := scene{Server: server, t: t, agent: server.Agent()}
	s.ask("Is anybody told?")
	var queued int
	require.NoError(t, s.Pool.QueryRow(ctx, "SELECT count(*) FROM river_job WHERE kind = 'notify.deliver'").Scan(&queued))
	assert.Zero(t, queued)

	_, err := s.Owner.AddChannel(ctx, api.NewChannel{Kind: api.ChannelWebhook, URL: r.url})
	assert.ErrorContains(t, err, "--allow-outbound")
	hook := must(s.Owner.AddChannel(ctx, api.NewChannel{Kind: api.ChannelWebhook, URL: strings.Replace(r.url, "127.0.0.1", "localhost", 1)}))
	s.ask("And by name?")
	entry := s.settled(s.Owner)
	assert.Equal(t, []any{api.NotificationFailed, 1}, []any{entry.State, entry.Attempts})
	assert.Contains(t, entry.Detail, "--allow-outbound")
	assert.Empty(t, r.calls)

	// Tests are limited, and the log is bounded.
	require.Eventually(t, func() bool {
		_, err := s.Owner.TestChannel(ctx, hook.ID)
		return api.StatusOf(err) == http.StatusTooManyRequests
	}, patience, 1)
	must(s.Pool.Exec(ctx, `INSERT INTO deliveries (workspace_id, id, channel_id, person_id, kind, address, test, state)
		SELECT workspace_id, n::text, id, '', kind, address, false, 'sent' FROM channels, generate_series(1, 300) n`))
	require.NoError(t, s.Notify.Prune(ctx))
	var kept int
	require.NoError(t, s.Pool.QueryRow(ctx, "SELECT count(*) FROM deliveries").Scan(&kept))
	assert.Equal(t, 200, kept)
}

func TestASlowReceiverHoldsUpNoOtherWorkAndItsBacklogEnds(t *testing.T) {
	t.Parallel()
	s, ctx := start(t, notify.Config{}), t.Context()
	r := receive(t, func(w http.ResponseWriter, c call) {
		time.Sleep(retryAfter + time.Second/10)
		created(w, c)
	})
	must(s.Owner.AddChannel(ctx, api.NewChannel{Kind: api.ChannelWebhook, URL: r.url}))
	s.ask("Slow?")
	require.Equal(t, api.NotificationSent, s.settled(s.Owner).State)
	var (
		queue  string
		rested bool
	)
	const query = "SELECT queue, resume_at > channels.created_at FROM river_job, channels WHERE river_job.kind = 'notify.deliver'"
	require.NoError(t, s.Pool.QueryRow(ctx, query).Scan(&queue, &rested))
	assert.Equal(t, jobs.Outbound, queue)
	assert.True(t, rested)

	must(s.Pool.Exec(ctx, "UPDATE channels SET resume_at = now() + interval '1 day'"))
	s.ask("Put off for ever?")
	must(s.Pool.Exec(ctx, "UPDATE deliveries SET created_at = created_at - interval '4 days'"))
	require.NoError(t, s.Notify.Prune(ctx))
	assert.Equal(t, api.NotificationFailed, s.log(s.Owner)[0].State)
}

func TestAWebhookIsToldOfARowThatWasAnsweredFirst(t *testing.T) {
	t.Parallel()
	s, r, ctx := start(t, notify.Config{}), receive(t, created), t.Context()
	hook := must(s.Owner.AddChannel(ctx, api.NewChannel{Kind: api.ChannelWebhook, URL: r.url}))
	r.statuses <- http.StatusTooManyRequests
	ask := s.ask("Answered before the retry?")
	must(s.Owner.Answer(ctx, ask.ID, api.NewAnswer{Text: "Yes."}))
	require.Equal(t, api.NotificationSent, s.settled(s.Owner).State)
	assert.Equal(t, ask.ID, verified(t, next(t, r.calls), hook.Secret).Data.Item.ID)
}
