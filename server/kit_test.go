package server_test

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
)

var toScribe = api.Grants{Agents: []string{"scribe"}}

func (w world) putSecret(name, value string, to api.Grants) {
	w.t.Helper()
	_, err := w.Owner.PutSecret(w.t.Context(), name, api.NewSecret{Value: value, Grants: to})
	require.NoError(w.t, err)
}

func (w world) putConnector(c api.Connector) {
	w.t.Helper()
	_, err := w.Owner.PutConnector(w.t.Context(), api.NewConnector{Connector: c, Grants: toScribe})
	require.NoError(w.t, err)
}

func TestASessionGetsWhatIsGrantedToItsAgentAndProject(t *testing.T) {
	w, worker := startApp(t)
	ctx := t.Context()
	w.addAgent(w.Owner, api.Agent{Name: "scribe"})
	const manifest = "---\nname: style\ndescription: How we write.\n---\n"
	skill, err := w.Owner.PutSkill(ctx, api.NewSkill{Archive: []byte(manifest), Grants: toScribe})
	require.NoError(t, err)
	w.putSecret("AGENT_KEY", "an older value", toScribe)
	w.putSecret("AGENT_KEY", "\uFEFFthe agent's value\r\n", api.Grants{})
	w.putSecret("PROJECT_KEY", "first line\r\nsecond line\r\n", api.Grants{Projects: []string{"app"}})
	w.putSecret("TRACKER_KEY", "the tracker's value", api.Grants{})
	w.putSecret("NOBODY_KEY", "nobody's value", api.Grants{})
	tracker := api.Connector{Name: "tracker", URL: "https://mcp.example.com", Headers: map[string]string{"Authorization": "Bearer ${TRACKER_KEY}"}, Tools: []string{"find"}}
	w.putConnector(tracker)
	claimOf := func(in api.NewItem) *api.Claim {
		in.Title = "Task"
		w.file(w.Owner, in)
		return w.landing(worker)
	}

	full := claimOf(api.NewItem{Agent: "scribe", Project: "app"})
	assert.Equal(t, &api.Kit{
		Skills: []api.SkillRef{skill.SkillRef}, Connectors: []api.Connector{tracker},
		Secrets:          map[string]string{"AGENT_KEY": "the agent's value", "PROJECT_KEY": "first line\nsecond line\n"},
		ConnectorSecrets: map[string]string{"TRACKER_KEY": "the tracker's value"},
	}, full.Kit)
	assert.Equal(t, "Bearer the tracker's value", full.Kit.Resolve(tracker).Headers["Authorization"])
	w.audited("Session " + full.ID + " got AGENT_KEY, PROJECT_KEY, TRACKER_KEY")
	files, err := worker.SessionSkill(ctx, full.ID, "style")
	require.NoError(t, err)
	assert.Equal(t, []api.SkillFile{{Path: "SKILL.md", Content: []byte(manifest)}}, files)

	plain := claimOf(api.NewItem{})
	assert.Nil(t, plain.Kit)
	_, err = worker.SessionSkill(ctx, plain.ID, "style")
	refused(t, err, http.StatusNotFound, "skill")
	w.pick(w.Owner, w.offered(worker, full, commit(1)), 1)
	merge := w.landing(worker)
	require.NotNil(t, merge.Merge)
	assert.Nil(t, merge.Kit)
	_, err = worker.SessionSkill(ctx, full.ID, "style")
	refused(t, err, http.StatusConflict, "over")

	refused(t, w.Owner.RemoveFromKit(ctx, api.KitSecret, "TRACKER_KEY"), http.StatusConflict, "tracker uses")
	require.NoError(t, w.Owner.RemoveAgent(ctx, "scribe"))
	w.addAgent(w.Owner, api.Agent{Name: "scribe"})
	assert.Nil(t, claimOf(api.NewItem{Agent: "scribe"}).Kit)
}

func TestAConnectorThatReachesIntoAMachineWaitsForItsOwner(t *testing.T) {
	w := startFleet(t)
	member := w.teammate()
	worker := w.Token(member, api.NewToken{Kind: "worker", Name: "laptop"})
	w.report(worker, lands)
	w.addAgent(w.Owner, api.Agent{Name: "scribe"})
	browser := api.Connector{Name: "browser", Command: []string{"browse", "a b"}, Env: map[string]string{"MODE": "quiet"}, Tools: []string{"look"}}
	w.putConnector(browser)
	var waiting api.Item
	for range 4 {
		waiting = w.file(member, api.NewItem{Title: "Task", Agent: "scribe"})
	}
	free := w.file(member, api.NewItem{Title: "Without an agent"})
	assert.Equal(t, free.ID, w.landing(worker).Item.ID)
	assert.Nil(t, w.tryLanding(worker))
	assert.Contains(t, w.get(waiting.ID).Reason, "The owner of laptop has not allowed the connector browser.")

	row := w.notice("Run the connector browser on laptop?")
	assert.Contains(t, row.Body, "MODE=quiet browse 'a b'")
	w.notFor(w.Owner, row)
	w.pick(member, row, 1)
	assert.Empty(t, w.notices())
	first := browser.Consent()
	assert.Equal(t, []string{first.Digest}, w.landing(worker).Kit.Consents)

	browser = api.Connector{Name: "browser", URL: w.URL, Private: true, Tools: []string{"look"}}
	w.putConnector(browser)
	assert.Nil(t, w.tryLanding(worker))
	assert.Contains(t, w.notice("Run the connector").Body, "inside your network")
	id := w.workerNamed(member, "laptop").ID
	refused(t, member.SetConsent(t.Context(), id, first), http.StatusConflict, "changed")
	require.NoError(t, member.SetConsent(t.Context(), id, browser.Consent()))
	w.landing(worker)
	require.NoError(t, member.SetConsent(t.Context(), id, api.Consent{Connector: "browser"}))
	assert.Nil(t, w.tryLanding(worker))

	orders := w.report(worker, api.WorkerStatus{Allowed: []string{browser.Consent().Digest}})
	assert.Equal(t, []api.Connector{browser}, orders.Connectors)
	assert.Empty(t, w.landing(worker).Kit.Consents)
}

func TestASecretThatASessionWritesIsNowhereInTheDatabase(t *testing.T) {
	w := startFleet(t)
	const part = "zq7madeup"
	const value = part + `<"/é` + part
	w.addAgent(w.Owner, api.Agent{Name: "scribe"})
	w.putSecret("TOKEN", value, toScribe)
	w.putSecret("PLAIN_KEY", part+"-plain", toScribe)
	task, worker := w.file(w.Owner, api.NewItem{Title: "Task", Agent: "scribe"}), w.Worker()
	claim, session := w.claim(worker)
	w.putSecret("TOKEN", "its replacement", api.Grants{})
	require.NoError(t, w.Owner.RemoveFromKit(t.Context(), api.KitSecret, "PLAIN_KEY"))
	require.NoError(t, w.Kits.ForgetLent(t.Context()))

	w.patch(session.Once("key"), task.ID, api.Patch{Note: new(fmt.Sprintf("%s, %q, %s", value, value, base64.StdEncoding.EncodeToString([]byte(value))))})
	assert.Equal(t, `[secret:TOKEN], "[secret:TOKEN]", [secret:TOKEN]`, w.get(task.ID).Note)
	reply := w.raw(session, "POST", "/mcp",
		`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "ask", "arguments": {"title": "Is \u007aq7madeup-plain right?"}}}`,
		"Accept", "application/json, text/event-stream")
	assert.Contains(t, reply.body, "Is [secret:PLAIN_KEY] right?")
	file, err := session.Upload(t.Context(), task.ID, part+"-plain.txt", strings.NewReader(value), int64(len(value)))
	require.NoError(t, err)
	assert.Equal(t, "[secret:PLAIN_KEY].txt", file.Name)
	assert.Equal(t, "[secret:TOKEN]", w.raw(w.Owner, "GET", "/files/"+file.ID, "").body)

	// The next session has the conversation, though not the secret.
	w.finish(worker, claim, api.StateReleased, "")
	claim, session = w.claim(worker)
	assert.Equal(t, map[string]string{"TOKEN": "its replacement"}, claim.Kit.Secrets)
	w.patch(session, task.ID, api.Patch{Note: new(value + " its replacement")})
	assert.Equal(t, "[secret:TOKEN] [secret:TOKEN]", w.get(task.ID).Note)
	// Its worker isn't told the old value, so can't mask it.
	require.NoError(t, worker.WriteLog(t.Context(), claim.ID, api.Log{Lines: []string{value}}))
	_, err = worker.Permit(t.Context(), claim.ID, api.PermissionRequest{Permission: api.Permission{Tool: "Bash", Action: "echo " + value}})
	require.NoError(t, err)
	w.finish(worker, claim, api.StateDone, "It was "+value)
	assert.Equal(t, "It was [secret:TOKEN]", w.get(task.ID).Result)
	for _, form := range []string{part, hex.EncodeToString([]byte(part)), base64.StdEncoding.EncodeToString([]byte(part)), "its replacement"} {
		assert.NotContains(t, w.dump()+w.raw(w.Owner, "GET", "/secrets", "").body, form)
	}

	w.sql("UPDATE sessions SET ended_at = now() - interval '8 days'")
	require.NoError(t, w.Kits.ForgetLent(t.Context()))
	assert.NotContains(t, w.dump(), "<name>PLAIN_KEY</name>")
}

func TestATaskWhoseSecretsCannotBeOpenedSaysWhy(t *testing.T) {
	w := startFleet(t)
	w.addAgent(w.Owner, api.Agent{Name: "scribe"})
	w.putSecret("TOKEN", "long enough", toScribe)
	task, worker := w.file(w.Owner, api.NewItem{Title: "Task", Agent: "scribe"}), w.Worker()
	keyless := startWith(t, servertest.Options{Pool: w.Pool, Webhooks: server.WebhooksConfig{Vault: vault.InFile("")}})

	keyless.nothingQueuedFor(keyless.via(worker).Once("claim"))
	task = w.get(task.ID)
	assert.Equal(t, api.LaneInbox, task.Lane)
	assert.Contains(t, task.Summary, "secrets")
	assert.Contains(t, task.Result, "INTRAY_SECRET_KEY")
	assert.Equal(t, []api.State{api.StateStopped}, w.states(task.ID))

	w.answer(w.Owner, task.ID, api.NewAnswer{Text: "The key is back."})
	claim, _ := w.claim(worker)
	assert.Equal(t, map[string]string{"TOKEN": "long enough"}, claim.Kit.Secrets)
}

func TestBadConnectorsSecretsAndGrantsAreRefusedWhole(t *testing.T) {
	w := startFleet(t)
	w.putSecret("TOKEN", "long enough", api.Grants{})
	for call, cause := range map[string]string{
		`/secrets/LD_PRELOAD {"value": "long enough"}`:                               "may steer",
		`/secrets/NEW_KEY {"value": "short   "}`:                                     "at least 8",
		`/secrets/NEW_KEY {"value": "long\u0000enough"}`:                             "UTF-8",
		`/secrets/NEW_KEY {"value": "` + strings.Repeat("x", api.MaxSecret+1) + `"}`: "16 KiB",
		`/secrets/NEW_KEY {"value": "long enough", "agents": ["no\u0000body"]}`:      "no agent",
		`/secrets/TOKEN/grants {"projects": ["none"]}`:                               "no project",
		`/secrets/%00/grants {}`:                                                     "no secret",
		`/connectors {"name": "intray", "command": ["a"], "tools": ["a"]}`:           "every agent has",
		`/connectors {"name": "new", "command": ["a"], "tools": []}`:                 "List the tools",
		`/connectors {"name": "new", "command": ["a"], "tools": ["*"]}`:              "in full",
		`/connectors {"name": "new", "command": ["a\u202eb"], "tools": ["a"]}`:       "hidden",
		`/connectors {"name": "new", "command": ["a", "${TOKEN}"], "tools": ["a"]}`:  "only in a header",
	} {
		path, body, _ := strings.Cut(call, " ")
		reply := w.raw(w.Owner, "PUT", path, body)
		assert.Contains(t, reply.body, cause, "%.100s", call)
	}
	for rest, cause := range map[string]string{
		`"url": "` + w.URL + `"`:                                                 "mark the connector private",
		`"url": "https://[::ffff:127.0.0.1]"`:                                    "mark the connector private",
		`"url": "https://LOCALHOST."`:                                            "mark the connector private",
		`"url": "https://127.1"`:                                                 "mark the connector private",
		`"url": "http://example.com"`:                                            "mark the connector private",
		`"url": "https://a:b@example.com"`:                                       "password",
		`"url": "https://example.com", "headers": {"authorization": "Bearer a"}`: "Keep the credential in a secret",
		`"url": "https://example.com", "headers": {"A": "${NONE}"}`:              "no secret",
		`"url": "https://example.com", "command": ["a"]`:                         "either",
		`"command": ["a"], "env": {"NODE_OPTIONS": "${TOKEN}"}`:                  "may steer",
		`"command": ["a"], "projects": ["app"]`:                                  "not to projects",
	} {
		assert.Contains(t, w.raw(w.Owner, "PUT", "/connectors", `{"name": "new", "tools": ["a"], `+rest+`}`).body, cause, rest)
	}
	assert.NotContains(t, w.raw(w.Owner, "GET", "/secrets", "").body, "NEW")
	assert.JSONEq(t, `{"connectors": []}`, w.raw(w.Owner, "GET", "/connectors", "").body)
}
