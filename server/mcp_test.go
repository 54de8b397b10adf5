package server_test

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

// bearer signs each request, and sends it under another name as a reverse proxy would.
type bearer struct{ client *api.Client }

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Host = "intray.example.com"
	r.Header.Set("Authorization", "Bearer "+b.client.Token)
	return b.client.HTTP.Transport.RoundTrip(r)
}

type tools struct {
	*sdk.ClientSession
	t *testing.T
}

type args = map[string]any

func connect(t *testing.T, c *api.Client) tools {
	t.Helper()
	transport := &sdk.StreamableClientTransport{Endpoint: c.Endpoint("mcp"), HTTPClient: &http.Client{Transport: bearer{c}}}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return tools{session, t}
}

func (m tools) call(name string, arguments args, fails bool) string {
	m.t.Helper()
	result, err := m.CallTool(m.t.Context(), &sdk.CallToolParams{Name: name, Arguments: arguments})
	require.NoError(m.t, err)
	text := result.Content[0].(*sdk.TextContent).Text
	require.Equal(m.t, fails, result.IsError, text)
	return text
}

func TestASessionWorksThroughItsTools(t *testing.T) {
	t.Parallel()
	w := start(t)
	worker, task := w.Worker(), w.task("Choose a store")
	claim, session := w.claim(worker)
	agent := connect(t, session)
	assert.Equal(t, "intray", agent.InitializeResult().ServerInfo.Name)
	assert.Equal(t, claim.Brief, agent.call("get_brief", nil, false))

	updated := agent.call("update_item", args{"title": "Mine", "note": "Two stores fit — barely."}, false)
	assert.Contains(t, updated, `"field":"title"`)
	assert.Contains(t, updated, `"rule":"dash"`)
	assert.Equal(t, "Two stores fit — barely.", w.get(task.ID).Note)

	agent.call("ask", args{"title": "Which store?", "options": []args{{"text": "Postgres", "recommended": true}, {"text": "SQLite"}}}, false)
	second := agent.call("ask", args{"title": "Which port?"}, true)
	assert.Contains(t, second, "Rewrite that row")
	assert.NotContains(t, second, "\n")
	assert.Contains(t, agent.call("create_item", args{"title": "Add an index"}, false), `"text":"Run"`)
	assert.Contains(t, agent.call("create_item", args{"title": "t", "priority": "now"}, true), "urgent")
	assert.Contains(t, agent.call("list_items", args{"lane": "inbox"}, false), "Which store?")

	page, err := w.Owner.List(t.Context(), api.ListQuery{Q: "Which store?"})
	require.NoError(t, err)
	ask := w.get(page.Items[0].ID)
	w.pick(w.Owner, ask, 2)
	assert.Contains(t, agent.call("get_item", args{"id": ask.ID}, false), `"text":"SQLite"`)
	assert.Contains(t, agent.call("get_brief", nil, false), "SQLite")
	w.finish(worker, claim, api.StateDone, "SQLite it is.")
	assert.Equal(t, []api.Receipt{api.ReceiptHandled}, w.receipts(ask.ID))
	w.nothingQueuedFor(worker)
}

func TestALongBriefIsReadInParts(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.file(w.Owner, api.NewItem{Title: "Long", Body: strings.Repeat("語", 40_000)})
	claim, session := w.claim(w.Worker())
	agent, more := connect(t, session), regexp.MustCompile(`\n\n\[\d+ bytes remain. Call get_brief with offset (\d+) to read on.\]$`)
	var whole string
	for offset := 0; ; {
		part := agent.call("get_brief", args{"offset": offset}, false)
		assert.Less(t, len(part), 25_000)
		whole += more.ReplaceAllString(part, "")
		next := more.FindStringSubmatch(part)
		if next == nil {
			break
		}
		offset, _ = strconv.Atoi(next[1])
	}
	assert.Equal(t, claim.Brief, whole)
}

func TestAnOutsideAgentUsesTheSameTools(t *testing.T) {
	t.Parallel()
	w := start(t)
	agent := connect(t, w.Agent())
	assert.Contains(t, agent.call("get_brief", nil, false), "no task here")
	assert.Contains(t, agent.call("ask", args{"title": "Ship it?", "kind": "review"}, false), `"kind":"review"`)
	assert.Contains(t, agent.call("update_item", args{"note": "n"}, true), "id")
}
