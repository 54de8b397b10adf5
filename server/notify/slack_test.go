package notify_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/notify"
	"github.com/intray/intray/server/servertest"
)

var app = api.SlackApp{BotToken: "xoxb-made-up", SigningSecret: "a-made-up-signing-secret"}

// slackMessage is a call to Slack's Web API, as Slack would show it.
type slackMessage struct {
	call
	form     url.Values
	chat, ts string
	words    string // of its rich text
	buttons  []struct {
		Value string
		Text  struct{ Text string }
	}
}

func readSlack(c call) slackMessage {
	m := slackMessage{call: c, form: must(url.ParseQuery(string(c.body))), ts: fmt.Sprintf("%d.%06d", c.at.Unix(), c.at.Nanosecond()/1000)}
	m.chat = "D" + m.form.Get("channel")
	var blocks []struct {
		Type     string
		Elements json.RawMessage
	}
	_ = json.Unmarshal([]byte(m.form.Get("blocks")), &blocks)
	for _, block := range blocks {
		var lines []struct{ Elements []struct{ Text string } }
		if block.Type == "actions" {
			_ = json.Unmarshal(block.Elements, &m.buttons)
		} else if json.Unmarshal(block.Elements, &lines) == nil {
			for _, line := range lines {
				m.words += line.Elements[0].Text + "\n"
			}
		}
	}
	return m
}

type slackScene struct {
	scene
	slack   receiver
	updates map[string]string // the last of each message
}

func startSlack(t *testing.T) slackScene {
	slack := receive(t, func(w http.ResponseWriter, c call) {
		w.Header().Set("Content-Type", "application/json")
		switch m := readSlack(c); {
		case m.form.Get("token") != app.BotToken && c.Header.Get("Authorization") != "Bearer "+app.BotToken:
			fmt.Fprint(w, `{"ok": false, "error": "invalid_auth"}`)
		case m.form.Get("channel") == "UNOBODY":
			fmt.Fprint(w, `{"ok": false, "error": "channel_not_found"}`)
		default:
			fmt.Fprintf(w, `{"ok": true, "channel": %q, "ts": %q}`, m.chat, m.ts)
		}
	})
	s := slackScene{start(t, notify.Config{SlackAPI: slack.url}), slack, map[string]string{}}
	require.NoError(t, s.Owner.SetSlackApp(t.Context(), app))
	return s
}

// next gives the next call, but for an update that changes nothing, as two at once may.
func (s slackScene) next(method string) slackMessage {
	s.t.Helper()
	m := readSlack(next(s.t, s.slack.calls))
	if ts := m.form.Get("ts"); ts != "" {
		if s.updates[ts] == string(m.body) {
			return s.next(method)
		}
		s.updates[ts] = string(m.body)
	}
	require.Equal(s.t, "/"+method, m.URL.Path, m.form)
	return m
}

// askLink starts a link, and gives it with the code that the Slack user was sent.
func (s slackScene) askLink(person *api.Client, user string) (id, code string) {
	id = must(person.AddChannel(s.t.Context(), api.NewChannel{Kind: api.ChannelSlack, SlackUser: user})).ID
	sent := s.next("chat.postMessage")
	require.Equal(s.t, user, sent.form.Get("channel"))
	return id, regexp.MustCompile(`enter (\w+)`).FindStringSubmatch(sent.words)[1]
}

func (s slackScene) link(person *api.Client, user string) string {
	id, code := s.askLink(person, user)
	require.NoError(s.t, person.ConfirmChannel(s.t.Context(), id, code))
	return id
}

func (s slackScene) pressSigned(m slackMessage, button int, user, secret string, at time.Time) int {
	payload := fmt.Sprintf(`{"type": "block_actions", "user": {"id": %q}, "container": {"type": "message", "channel_id": %q, "message_ts": %q},
		"actions": [{"type": "button", "value": %q}]}`, user, m.chat, m.ts, m.buttons[button].Value)
	body := url.Values{"payload": {payload}}.Encode()
	mac := hmac.New(sha256.New, []byte(secret))
	fmt.Fprintf(mac, "v0:%d:%s", at.Unix(), body)
	var workspaceID string
	require.NoError(s.t, s.Pool.QueryRow(s.t.Context(), "SELECT workspace_id FROM slack_apps").Scan(&workspaceID))
	request := must(http.NewRequest(http.MethodPost, s.URL+notify.SlackPath+workspaceID, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("X-Slack-Request-Timestamp", fmt.Sprint(at.Unix()))
	request.Header.Set("X-Slack-Signature", fmt.Sprintf("v0=%x", mac.Sum(nil)))
	response, err := s.Owner.HTTP.Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func (s slackScene) press(m slackMessage, button int, user string) {
	require.Equal(s.t, http.StatusOK, s.pressSigned(m, button, user, app.SigningSecret, time.Now()))
}

// refused presses the first button, and gives what the presser is told.
func (s slackScene) refused(m slackMessage, user string) string {
	s.press(m, 0, user)
	return s.next("chat.postEphemeral").form.Get("text")
}

func TestASlackLinkTakesProofOfBothSides(t *testing.T) {
	t.Parallel()
	s, ctx := startSlack(t), t.Context()
	_, err := s.member.AddChannel(ctx, api.NewChannel{Kind: api.ChannelSlack, SlackUser: "C0CHANNEL"})
	assert.ErrorContains(t, err, "not a Slack member ID")
	_, err = s.member.AddChannel(ctx, api.NewChannel{Kind: api.ChannelSlack, SlackUser: "UNOBODY"})
	assert.ErrorContains(t, err, "channel_not_found")
	s.next("chat.postMessage")
	assert.Empty(t, must(s.member.Notifications(ctx)).Channels)

	id, code := s.askLink(s.member, "UMEMBER")
	s.ask("Is an unconfirmed link told?")
	assert.Len(t, s.log(s.member), 2, "only the codes")
	assert.ErrorContains(t, s.member.ConfirmChannel(ctx, id, "AAAAAAAAAA"), "wrong")
	assert.Equal(t, http.StatusNotFound, api.StatusOf(s.Owner.ConfirmChannel(ctx, id, code)))
	for _, secret := range []string{code, app.BotToken, app.SigningSecret} {
		assert.NotContains(t, s.stored(), secret)
	}
	must(s.Pool.Exec(ctx, "UPDATE channels SET created_at = now() - interval '16 minutes'"))
	assert.ErrorContains(t, s.member.ConfirmChannel(ctx, id, code), "minutes old")

	s.link(s.member, "UMEMBER")
	id, code = s.askLink(s.Owner, "UMEMBER")
	assert.ErrorContains(t, s.Owner.ConfirmChannel(ctx, id, code), "Another member")
	require.NoError(t, s.Owner.RemoveSlackApp(ctx))
	assert.Empty(t, must(s.member.Notifications(ctx)).Channels)
}

func TestASlackPressAnswersAsItsMemberAndTheMessageFollows(t *testing.T) {
	t.Parallel()
	s, ctx := startSlack(t), t.Context()
	link := s.link(s.member, "UMEMBER")
	s.slack.statuses <- http.StatusTooManyRequests
	long := "Wait until the release has been out for a week"
	ask := s.ask("Tell <!channel> *now*?", api.Option{Text: "<@U1> & go"}, api.Option{Text: long})
	limited, sent := s.next("chat.postMessage"), s.next("chat.postMessage")
	assert.GreaterOrEqual(t, sent.at.Sub(limited.at), retryAfter)
	assert.Equal(t, "Tell &lt;!channel&gt; *now*?", sent.form.Get("text"))
	assert.Equal(t, "false", sent.form.Get("mrkdwn"))
	assert.Equal(t, "Tell <!channel> *now*?\n2. "+long+"\n", sent.words)
	assert.Equal(t, []string{"1. &lt;@U1&gt; &amp; go", "Option 2"}, []string{sent.buttons[0].Text.Text, sent.buttons[1].Text.Text})
	s.settled(s.member)
	require.Eventually(t, func() (redrawn bool) { // so that no redraw meets the change of role below
		const query = "SELECT bool_and(state = 'completed') FROM river_job WHERE kind = 'notify.redraw'"
		return s.Pool.QueryRow(ctx, query).Scan(&redrawn) == nil && redrawn
	}, patience, 20*time.Millisecond)

	assert.Equal(t, http.StatusUnauthorized, s.pressSigned(sent, 0, "UMEMBER", "another-secret", time.Now()))
	assert.Equal(t, http.StatusUnauthorized, s.pressSigned(sent, 0, "UMEMBER", app.SigningSecret, time.Now().Add(-6*time.Minute)))
	assert.Contains(t, s.refused(sent, "USTRANGER"), "linked")
	must(s.Pool.Exec(ctx, "UPDATE members SET role = 'viewer' WHERE role = 'member'"))
	assert.Contains(t, s.refused(sent, "UMEMBER"), "viewer")
	must(s.Pool.Exec(ctx, "UPDATE members SET role = 'member' WHERE role = 'viewer'"))

	must(s.agent.Patch(ctx, ask.ID, api.Patch{Options: &[]api.Option{{Text: "Today"}, {Text: "Never"}}}))
	updated := s.next("chat.update")
	assert.Equal(t, []string{sent.chat, sent.ts}, []string{updated.form.Get("channel"), updated.form.Get("ts")})
	assert.NotEmpty(t, s.refused(sent, "UMEMBER"), "the offer that was shown is stale")
	assert.Empty(t, must(s.Owner.Answers(ctx, ask.ID, api.AnswerQuery{})))

	sent.buttons = updated.buttons
	s.press(sent, 1, "UMEMBER")
	answer := must(s.Owner.Answers(ctx, ask.ID, api.AnswerQuery{}))[0]
	assert.Equal(t, []string{"member@example.com", "Never"}, []string{answer.By, answer.Text})
	updated = s.next("chat.update")
	assert.Contains(t, updated.words, "member@example.com answered: Never")
	assert.Empty(t, updated.buttons)

	ask = s.ask("Answered elsewhere?", api.Option{Text: "Yes"})
	sent = s.next("chat.postMessage")
	must(s.Owner.Answer(ctx, ask.ID, api.NewAnswer{Offer: ask.Offer.ID, Option: 1}))
	assert.Contains(t, s.next("chat.update").words, "owner@example.com answered: Yes")
	must(s.Owner.Redact(ctx, api.Redaction{Text: "elsewhere"}))
	assert.NotContains(t, s.next("chat.update").words, "elsewhere")
	require.NoError(t, s.member.RemoveChannel(ctx, link))
	assert.Contains(t, s.refused(sent, "UMEMBER"), "linked")
}

func TestAPermissionRequestShowsItsWholeActionOrHasNoButtons(t *testing.T) {
	t.Parallel()
	s, ctx := startSlack(t), t.Context()
	s.link(s.Owner, "UOWNER")
	must(s.Owner.File(ctx, api.NewItem{Title: "Tidy up"}))
	worker := s.Worker()
	claim := must(worker.Claim(ctx, api.ClaimRequest{}))
	permit := func(action string) api.Verdict {
		return must(worker.Permit(ctx, claim.ID, api.PermissionRequest{Permission: api.Permission{Tool: "Bash", Action: action}})).Verdict
	}

	const action = "echo `date` > *.log && make\n  clean"
	permit(action)
	sent := s.next("chat.postMessage")
	assert.Contains(t, sent.words, action)
	s.settled(s.Owner)
	s.press(sent, 0, "UOWNER")
	assert.Equal(t, api.VerdictAllow, permit(action))
	s.next("chat.update")

	permit(strings.Repeat("x", 3000))
	sent = s.next("chat.postMessage")
	assert.Contains(t, sent.words, "too long to show whole")
	assert.Empty(t, sent.buttons)
}

func TestOnlyWhoeverEnteredTheAppsSecretsDecidesForTheirOwnMachineInSlack(t *testing.T) {
	t.Parallel()
	s, ctx := startSlack(t), t.Context()
	s.link(s.member, "UMEMBER")
	// told gives the message about a row, once its buttons would work.
	told := func() slackMessage {
		defer s.settled(s.member)
		return s.next("chat.postMessage")
	}
	// refusesYes presses a button that the message doesn't have.
	refusesYes := func(m slackMessage) {
		assert.Contains(t, m.words, "your own machine")
		require.Empty(t, m.buttons)
		it := must(s.member.Get(ctx, s.log(s.member)[0].Items[0]))
		require.NoError(t, json.Unmarshal(fmt.Appendf(nil, `[{"value": "%s %s 1"}]`, it.ID, it.Offer.ID), &m.buttons))
		assert.Contains(t, s.refused(m, "UMEMBER"), "your own machine")
		assert.Empty(t, must(s.member.Answers(ctx, it.ID, api.AnswerQuery{})))
	}
	member := must(auth.Enrol(ctx, s.Pool, "member@example.com", servertest.Workspace, auth.RoleMember))
	laptop := s.Client(must(auth.Issue(ctx, s.Pool, auth.Grant{Member: member, Kind: auth.KindWorker, Name: "laptop"})).Secret)

	must(s.member.File(ctx, api.NewItem{Title: "Tidy up"}))
	claim := must(laptop.Claim(ctx, api.ClaimRequest{}))
	must(laptop.Permit(ctx, claim.ID, api.PermissionRequest{Permission: api.Permission{Tool: "Bash", Action: "make clean"}}))
	refusesYes(told())
	must(s.agent.File(ctx, api.NewItem{Kind: api.KindTask, Title: "A yes would make them its sponsor"}))
	refusesYes(told())
	s.ask("Which region?", api.Option{Text: "North"})
	assert.Len(t, told().buttons, 1, "a pick that runs nothing")

	require.NoError(t, s.Owner.RemoveSlackApp(ctx))
	must(s.Pool.Exec(ctx, "UPDATE members SET role = 'admin' WHERE role = 'member'"))
	admin := s.Person("member@example.com", servertest.Workspace, auth.RoleAdmin)
	require.NoError(t, admin.SetSlackApp(ctx, app))
	s.link(admin, "UMEMBER")
	must(laptop.Permit(ctx, claim.ID, api.PermissionRequest{Permission: api.Permission{Tool: "Bash", Action: "make all"}}))
	assert.Len(t, told().buttons, 2)
}
