package gateway_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/worker/gateway"
	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

type bearer string

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(request)
}

func TestGatewayOffersOnlyWhatIsListedAndExplainsFailures(t *testing.T) {
	t.Parallel()
	tools := mcp.NewServer(&mcp.Implementation{Name: "store"}, nil)
	for name, reads := range map[string]bool{"count": true, "buy": false, "peek": true} {
		mcp.AddTool(tools, &mcp.Tool{Name: name, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: reads}},
			func(_ context.Context, call *mcp.CallToolRequest, in map[string]string) (*mcp.CallToolResult, any, error) {
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: in["what"] + call.Extra.Header.Get("X-Key")}}}, nil, nil
			})
	}
	routes := http.NewServeMux()
	routes.Handle("/", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, nil))
	routes.Handle("/moved", http.RedirectHandler("/", http.StatusTemporaryRedirect))
	store := httptest.NewServer(routes)
	defer store.Close()
	log := &process.Tail{Limit: api.MaxText}
	gate, err := gateway.Open(t.Context(), gateway.Config{
		Server: &api.Client{Token: "token", HTTP: store.Client()}, ReadOnly: true, Log: func(text string) { _, _ = log.Write([]byte(text + "\n")) },
		Env: []string{"PATH=/usr/bin:/bin"}, Dir: t.TempDir(), Processes: t.TempDir(),
	})
	require.NoError(t, err)
	defer gate.Close()

	offered := gate.Connect([]api.Connector{
		{Name: "store", URL: store.URL, Private: true, Headers: map[string]string{"X-Key": " for you"}, Tools: []string{"count", "buy", "fly"}},
		{Name: "plain", URL: store.URL},
		{Name: "local", URL: strings.Replace(store.URL, "http", "https", 1)},
		{Name: "moved", URL: store.URL + "/moved", Private: true},
		{Name: "missing", Command: []string{"no-such-program"}},
		{Name: "gone", Command: []string{"/no/such/program"}},
		{Name: "chatty", Command: []string{"sh", "-c", "echo Welcome; sleep 600"}},
	})

	for _, cause := range []string{`store lacks .*"fly"`, "plain .*not a public", "local .*not a public", "moved .*redirects", "missing .*PATH", "gone .*no such file", "chatty didn't start"} {
		assert.Regexp(t, "The connector "+cause, log.String())
	}
	connect := func(token string) (*mcp.ClientSession, error) {
		transport := &mcp.StreamableClientTransport{Endpoint: offered[0].URL, HTTPClient: &http.Client{Transport: bearer(token)}}
		return mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(t.Context(), transport, nil)
	}
	_, err = connect("another")
	require.Error(t, err)
	session, err := connect("token")
	require.NoError(t, err)
	defer session.Close()
	list, err := session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	require.Len(t, list.Tools, 1)
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "count", Arguments: map[string]string{"what": "tins "}})
	require.NoError(t, err)
	assert.Equal(t, []mcp.Content{&mcp.TextContent{Text: "tins for you"}}, result.Content)
	for _, name := range []string{"buy", "peek"} {
		_, err = session.CallTool(t.Context(), &mcp.CallToolParams{Name: name})
		assert.ErrorContains(t, err, "unknown tool")
	}
}
