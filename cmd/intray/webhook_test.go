package main

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/api"
)

const openedIssue = `{"action": "opened", "repository": {"full_name": "acme/shop"},
	"issue": {"number": 7, "title": "The cart empties itself", "body": "It happens after signing in."}}`

// deliverIssue sends a signed GitHub issue to a hook on a server.
func deliverIssue(t *testing.T, to *served, hook api.Hook) (status int, delivery api.HookDelivery) {
	t.Helper()
	mac := hmac.New(sha256.New, []byte(hook.Secret))
	mac.Write([]byte(openedIssue))
	request, err := http.NewRequest(http.MethodPost, to.URL+"/hooks/"+hook.ID, strings.NewReader(openedIssue))
	require.NoError(t, err)
	request.Header.Set("X-GitHub-Event", "issues")
	request.Header.Set("X-GitHub-Delivery", "the same each time")
	request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	require.NoError(t, json.NewDecoder(response.Body).Decode(&delivery))
	return response.StatusCode, delivery
}

func TestASignedIssueRunsOnAYesAndItsResultLeavesSigned(t *testing.T) {
	t.Parallel()
	type call struct {
		header http.Header
		body   []byte
	}
	calls := make(chan call, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short one fails its signature
		calls <- call{r.Header, body}
	}))
	defer receiver.Close()

	m := newMachine(t)
	flags := []string{"--allow-outbound", "127.0.0.1", "--command", "mend=" + m.script(`grep -q "after signing in" && echo The cart now survives.`)}
	server := m.serve(flags...)
	m.run("agent", "add", "mender", "--runtime", "mend", "--instructions", "Mend it.")
	hook := runJSON[api.Hook](m, "hook", "add", "Shop", "--source", "github", "--agent", "mender")
	channel, err := m.owner().AddChannel(t.Context(), api.NewChannel{Kind: api.ChannelWebhook, URL: receiver.URL})
	require.NoError(t, err)

	_, delivery := deliverIssue(t, server, hook)
	server.kill()
	server = m.serve(append(flags, server.addr())...)
	_, again := deliverIssue(t, server, hook)
	assert.Equal(t, api.DeliveryDuplicate, again.Outcome)
	assert.Contains(t, m.run("ls"), "The cart empties itself")
	m.run("answer", delivery.Item, "1")

	verifier, err := standardwebhooks.NewWebhook(channel.Secret)
	require.NoError(t, err)
	var event api.WebhookEvent
	for event.Data.Item == nil || event.Data.Item.Result == "" { // the proposal may come first
		select {
		case got := <-calls:
			require.NoError(t, verifier.Verify(got.body, got.header))
			require.NoError(t, json.Unmarshal(got.body, &event))
		case <-time.After(patience):
			require.FailNow(t, "the result never reached the receiver")
		}
	}
	assert.Equal(t, delivery.Item, event.Data.Item.ID)
	assert.Equal(t, "The cart now survives.", event.Data.Item.Result)
}

func TestReplicasShareTheirSecretKeyAndHooksAreManagedByCommand(t *testing.T) {
	t.Parallel()
	m := newMachine(t).with("INTRAY_DATABASE_URL=" + dbtest.URL(t))
	first, second := m.serve("--data", t.TempDir()), m.serve("--data", t.TempDir())
	m = m.with("INTRAY_URL="+first.URL, "INTRAY_TOKEN="+m.run("admin", "token", "--email", "owner@example.com", "--workspace", "main"))
	hook := runJSON[api.Hook](m, "hook", "add", "Shop", "--source", "github", "--event", "push")
	_, ignored := deliverIssue(t, second, hook)
	require.Equal(t, api.DeliveryIgnored, ignored.Outcome)

	assert.Contains(t, m.run("hook", "ls"), hook.URL)
	assert.Contains(t, m.run("hook", "log", "Shop"), "issues.opened  ignored")
	assert.Contains(t, m.run("hook", "log", "Shop", ignored.ID), "acme/shop")
	assert.Contains(t, m.run("hook", "preview", "Shop", "--title", "Mend #{{issue.number}}"), "Mend #7")
	assert.Contains(t, m.run("hook", "set", hook.ID, "--event", "", "--start"), "starts tasks")
	assert.Contains(t, m.run("hook", "set", hook.ID, "--no-start"), "proposes tasks")
	assert.Contains(t, m.run("hook", "replay", "Shop", ignored.ID), "filed")
	hook.Secret = "issued by the sender"
	m.pipe(hook.Secret+"\n", "hook", "rotate", "Shop", "--secret-stdin")

	keyFile := filepath.Join(t.TempDir(), "moved.key")
	require.NoError(t, os.Rename(filepath.Join(m.dataDir(), "secret.key"), keyFile))
	status, _ := deliverIssue(t, m.serve("--secret-key-file", keyFile), hook)
	assert.Equal(t, http.StatusOK, status)
	_, refusal := deliverIssue(t, m.with("INTRAY_SECRET_KEY="+strings.Repeat("x", 32)).serve(), hook)
	assert.Contains(t, refusal.Detail, "lacks the key")
	assert.Contains(t, m.refuse("serve", "--secret-key", "short"), "at least 32 characters")

	m.run("hook", "rm", "Shop")
	assert.Contains(t, m.refuse("hook", "log", "Shop"), "intray hook ls")
}
