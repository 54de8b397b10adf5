package source_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/hook/source"
)

const form = "application/x-www-form-urlencoded"

func headers(pairs ...string) http.Header {
	header := http.Header{}
	for i := 0; i < len(pairs); i += 2 {
		header.Set(pairs[i], pairs[i+1])
	}
	return header
}

func mac(key, text string) []byte {
	sum := hmac.New(sha256.New, []byte(key))
	sum.Write([]byte(text))
	return sum.Sum(nil)
}

func draft(t *testing.T, hook api.Hook, header http.Header, body string) api.Draft {
	from, err := source.Find(hook.Source)
	require.NoError(t, err)
	payload := source.Parse(header.Get("Content-Type"), []byte(body))
	return from.Draft(hook, from.Event(header, payload), payload)
}

func TestEachSourceTakesItsOwnProofsAndNoOthers(t *testing.T) {
	t.Parallel()
	const key = "twenty-four bytes of key"
	secret := "whsec_" + base64.StdEncoding.EncodeToString([]byte(key))
	bodyAt := func(at time.Time) string { return fmt.Sprintf(`{"webhookTimestamp": %d}`, at.UnixMilli()) }
	standard := func(at time.Time, body string) http.Header {
		signature := base64.StdEncoding.EncodeToString(mac(key, fmt.Sprintf("m1.%d.%s", at.Unix(), body)))
		return headers("Webhook-Id", "m1", "Webhook-Timestamp", fmt.Sprint(at.Unix()), "Webhook-Signature", "v1,b2xk v1,"+signature)
	}
	body, stale := bodyAt(time.Now().Add(30*time.Second)), bodyAt(time.Now().Add(-time.Hour))
	digest := hex.EncodeToString(mac(secret, body))
	for _, c := range []struct {
		header   http.Header
		body     string
		sources  string
		signsAll bool
	}{
		{headers("X-Hub-Signature-256", "sha256="+digest), body, "generic github", true},
		{standard(time.Now(), body), body, "generic gitlab", true},
		{headers("Linear-Signature", digest), body, "linear", true},
		{headers("Sentry-Hook-Signature", digest), body, "sentry", true},
		{headers("X-Gitlab-Token", secret), body, "gitlab", false},
		{headers("Authorization", "bearer "+secret), body, "generic alertmanager", false},
		{headers("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("any:"+secret))), body, "alertmanager", false},
		{headers(), body, "", true},
		{headers("X-Hub-Signature-256", "sha256=", "Authorization", "Bearer ", "X-Gitlab-Token", secret[:20]), body, "", true},
		{standard(time.Now().Add(-time.Hour), body), body, "", true},
		{headers("Linear-Signature", hex.EncodeToString(mac(secret, stale))), stale, "", true},
	} {
		for _, from := range source.All() {
			want := slices.Contains(strings.Fields(c.sources), from.Name)
			assert.Equal(t, want, from.Verify(c.header, []byte(c.body), secret), "%s: %v", from.Name, c.header)
			assert.Equal(t, want && !c.signsAll, from.Verify(c.header, []byte(c.body+" "), secret), "%s, altered: %v", from.Name, c.header)
			assert.False(t, from.Verify(c.header, []byte(c.body), "another secret"), "%s: %v", from.Name, c.header)
		}
	}
}

func TestEventsAboutOneThingShareAKey(t *testing.T) {
	t.Parallel()
	// Each payload takes a word for each of its events.
	for _, c := range []struct {
		source, header, kind, payload string
		files, updates, resolves      string
	}{
		{"github", "X-GitHub-Event", "issues", `{"action": "%s", "issue": {"number": 1, "title": "T", "body": "B"}}`, "opened", "edited", "deleted"},
		{"github", "X-GitHub-Event", "pull_request", `{"action": "%s", "pull_request": {"number": 1, "title": "T", "body": "B"}}`, "opened", "synchronize", "closed"},
		{"github", "X-GitHub-Event", "workflow_run", `{"action": "completed", "workflow_run": {"conclusion": "%s", "workflow_id": 1, "name": "T", "html_url": "B"}}`, "failure", "", "success"},
		{"gitlab", "", "", `{"object_kind": "issue", "object_attributes": {"action": "%s", "iid": 1, "title": "T", "description": "B"}}`, "open", "update", "close"},
		{"gitlab", "", "", `{"object_kind": "merge_request", "object_attributes": {"action": "%s", "iid": 1, "title": "T", "description": "B"}}`, "open", "update", "merge"},
		{"gitlab", "", "", `{"object_kind": "pipeline", "object_attributes": {"status": "%s", "ref": "T", "url": "B"}}`, "failed", "", "success"},
		{"linear", "", "", `{"type": "Issue", "action": "%s", "data": {"id": "1", "title": "T", "description": "B"}}`, "create", "update", "remove"},
		{"linear", "", "", `{"type": "Issue", "action": "update", "data": {"id": "1", "title": "T", "description": "B", "state": {"type": "%s"}}}`, "", "started", "completed"},
		{"linear", "", "", `{"type": "Issue", "action": "update", "data": {"id": "1", "title": "T", "description": "B", "trashed": %s}}`, "", "null", "true"},
		{"sentry", "Sentry-Hook-Resource", "issue", `{"action": "%s", "data": {"issue": {"id": "1", "title": "T", "web_url": "B"}}}`, "created", "assigned", "resolved"},
		{"sentry", "Sentry-Hook-Resource", "event_alert", `{"action": "%s", "data": {"event": {"issue_id": "1", "title": "T", "web_url": "B"}}}`, "triggered", "", ""},
		{"sentry", "Sentry-Hook-Resource", "metric_alert", `{"action": "%s", "data": {"metric_alert": {"id": "1"}, "description_title": "T", "description_text": "B"}}`, "critical", "", "resolved"},
		{"alertmanager", "", "", `{"status": "%s", "groupKey": "{}:{a=\"b\"}", "commonLabels": {"alertname": "T"}, "alerts": [{"annotations": {"description": "B"}}]}`, "firing", "", "resolved"},
	} {
		keys := map[string]bool{}
		for effect, word := range map[api.Effect]string{api.EffectFile: c.files, api.EffectUpdate: c.updates, api.EffectResolve: c.resolves} {
			if word == "" {
				continue
			}
			body := fmt.Sprintf(c.payload, word)
			d := draft(t, api.Hook{Source: c.source}, headers(c.header, c.kind), body)
			assert.Equal(t, effect, d.Effect, body)
			assert.Regexp(t, `\bT\b`, d.Title, body)
			assert.Regexp(t, `\bB\b`, d.Body, body)
			assert.Equal(t, d, draft(t, api.Hook{Source: c.source}, headers(c.header, c.kind, "Content-Type", form), "payload="+url.QueryEscape(body)))
			keys[d.Key] = true
		}
		assert.Len(t, keys, 1, c.payload)
		assert.NotContains(t, keys, "", c.payload)
	}
}

func TestAFilterNamesTheStartOfAnEvent(t *testing.T) {
	t.Parallel()
	const labeled = `{"action": "labeled", "label": {"name": "Needs agent"}, "issue": {"number": 1}}`
	for filter, want := range map[string]api.Effect{
		"issues": api.EffectFile, "issues.labeled.needs agent": api.EffectFile, "issues.labeled.needs": api.EffectUpdate, "issue": api.EffectUpdate,
	} {
		hook := api.Hook{Source: "github", HookRules: api.HookRules{Events: []string{filter}}}
		assert.Equal(t, want, draft(t, hook, headers("X-GitHub-Event", "issues"), labeled).Effect, filter)
	}
	cancelled := `{"action": "completed", "workflow_run": {"conclusion": "cancelled", "workflow_id": 1}}`
	assert.Equal(t, api.EffectIgnore, draft(t, api.Hook{Source: "github"}, headers("X-GitHub-Event", "workflow_run"), cancelled).Effect,
		"a run that did not fail says nothing of the one that did")
}

func TestGenericBodiesAsPeopleSendThem(t *testing.T) {
	t.Parallel()
	const parts = "--b\r\nContent-Disposition: form-data; name=title\r\n\r\nT\r\n--b\r\nContent-Disposition: form-data; name=body\r\n\r\nB\r\n--b--\r\n"
	for _, c := range []struct{ contentType, sent, title, body, key string }{
		{"application/json", `{"title": "T", "body": "B", "key": 12345678901234567890.5}`, "T", "B", "12345678901234567890.5"},
		{form, "\uFEFF {\"Title\": \"T\", \"Body\": \"B\\r\\nC\"}\r\n", "T", "B\nC", ""},
		{"", `{"text": "One\nTwo"}`, "One", "One\nTwo", ""},
		{"application/json", `[1, 2]`, "CI: message", "```\n[1, 2]\n```", ""},
		{form, "title=Caf%C3%A9+down&body=90% full; see below&key=k\n", "Café down", "90% full; see below", "k"},
		{form, "The backup failed: a=b & 1+1", "The backup failed: a=b & 1+1", "The backup failed: a=b & 1+1", ""},
		{form, "load=high", "CI: message", "```\nload=high\n```", ""},
		{"multipart/form-data; boundary=b", parts, "T", "B", ""},
		{"text/plain", "\r\ntitle=One\rTwo", "title=One", "title=One\nTwo", ""},
		{"text/plain; charset=ISO-8859-1", "Caf\xe9", "Café", "Café", ""},
		{"text/plain", "\xff\xfeH\x00i\x00", "Hi", "Hi", ""},
		{"text/plain", strings.Repeat("é", 301), strings.Repeat("é", 299) + "…", strings.Repeat("é", 301), ""},
		{"", "", "CI: message", "", ""},
	} {
		want := api.Draft{Event: "message", Effect: api.EffectFile, Title: c.title, Body: c.body, Key: c.key}
		assert.Equal(t, want, draft(t, api.Hook{Name: "CI"}, headers("Content-Type", c.contentType), c.sent), c.sent)
	}
}

func TestBrokenJSONIsKeptAndCalledSo(t *testing.T) {
	t.Parallel()
	d := draft(t, api.Hook{Name: "CI"}, nil, `{"title": "T",}`)
	assert.Equal(t, api.EffectFile, d.Effect)
	assert.Contains(t, d.Body, `{"title": "T",}`)
	assert.Contains(t, d.Caveat, "not valid JSON")
}

func TestTemplates(t *testing.T) {
	t.Parallel()
	fill := func(template, payload string) string {
		require.NoError(t, source.CheckTemplate("body", &template))
		return draft(t, api.Hook{HookRules: api.HookRules{Body: template}}, nil, payload).Body
	}
	const payload = `{"a": {"b": "{{c}}", "none": null}, "c": true, "list": [{"n": 1}, {}, {"n": 2}], "@this": "plain"}`
	for template, want := range map[string]string{
		"{{ .a.b }} {{c}}":                   "{{c}} true",
		`{{a.none | missing | "x | y"}}`:     "x | y",
		"{{list.*.n}}; {{list.2.n}}":         "1, 2; 2",
		"One\nLeft out: {{c.d}}\n{{list.0}}": "One\n{\"n\": 1}",
		"{{@this}}":                          "plain",
	} {
		assert.Equal(t, want, fill(template, payload), template)
	}
	for _, bad := range []string{"{{", "{{}}", "{{a b}}", "{{a.#(b>1)}}", strings.Repeat("{{a}}", 101), strings.Repeat("x", 9000)} {
		assert.Equal(t, http.StatusUnprocessableEntity, api.StatusOf(source.CheckTemplate("body", &bad)), bad)
	}

	long := `{"last": "reached", "list": [` + strings.Repeat("0,", 100_000) + `0]}`
	assert.Equal(t, "first reached", fill("first {{list.*.x}}{{last}}", long))
	assert.Equal(t, "reached", fill("{{last}}"+strings.Repeat("{{list.*.x}}", 30)+"{{last}}", long), "the work runs out")

	repeated := fill(strings.Repeat("{{a}}\n", 100), `{"a": "`+strings.Repeat("x", api.MaxText/2)+`"}`)
	assert.True(t, api.Clipped(repeated))
	assert.LessOrEqual(t, len(repeated), api.MaxText)
	assert.True(t, api.Clipped(fill("{{*.*}}", strings.Repeat("[", 2*api.MaxText)+strings.Repeat("]", 2*api.MaxText))), "too deep for JSON, so text")
}

func TestAGroupsRowShowsOnlyWhatStillFires(t *testing.T) {
	t.Parallel()
	alert := func(status, host string) string {
		return fmt.Sprintf(`{"status": %q, "labels": {"instance": %q}, "annotations": {"description": "%[2]s is full"}}`, status, host)
	}
	group := `{"status": "firing", "groupKey": "k", "alerts": [` + alert("resolved", "db1") + "," + alert("firing", "db2") + "," + alert("firing", "db3") + `]}`
	assert.Equal(t, "db2 is full, db3 is full\n\n- Instances: db2, db3", draft(t, api.Hook{Source: "alertmanager"}, nil, group).Body)
}
