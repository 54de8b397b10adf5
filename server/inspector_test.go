package server_test

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

// inspect runs the MCP Inspector's CLI against a client's endpoint.
func inspect(t *testing.T, c *api.Client, args ...string) (string, error) {
	t.Helper()
	modules, err := filepath.Abs("../.tools/node_modules")
	require.NoError(t, err)
	program := filepath.Join(modules, ".bin", "mcp-inspector-cli")
	require.FileExists(t, program, "the MCP Inspector is not installed for tests; make test installs it")
	args = append([]string{"--cli", c.Endpoint("mcp"), "--transport", "http", "--header", "Authorization: Bearer " + c.Token}, args...)
	cli := exec.CommandContext(t.Context(), program, args...)
	cli.Dir = modules // it starts only where the parent directory has a package.json
	cli.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	output, err := cli.CombinedOutput()
	return string(output), err
}

func TestTheMCPInspectorUsesTheToolsDirectlyAndThroughAProxy(t *testing.T) {
	t.Parallel()
	w := start(t)
	w.decide(w.Owner, "", "Which store?", "SQLite")
	backend, err := url.Parse(w.URL)
	require.NoError(t, err)
	through := func(host func(*httputil.ProxyRequest) string) *api.Client {
		proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(backend)
			r.SetXForwarded()
			r.Out.Host = host(r)
		}})
		t.Cleanup(proxy.Close)
		agent := w.Agent()
		agent.URL = proxy.URL
		return agent
	}

	tools, err := inspect(t, w.Agent(), "--method", "tools/list")
	require.NoError(t, err, tools)
	for name := range strings.FieldsSeq("get_brief ask search_memory get_note add_note") {
		assert.Contains(t, tools, `"name": "`+name+`"`)
	}
	found, err := inspect(t, w.Agent(), "--method", "tools/call", "--tool-name", "search_memory", "--tool-arg", "q=store")
	require.NoError(t, err, found)
	assert.Contains(t, found, "SQLite")

	for title, agent := range map[string]*api.Client{
		"kept":      through(func(r *httputil.ProxyRequest) string { return r.In.Host }),
		"public":    through(func(*httputil.ProxyRequest) string { return "intray.example.com" }),
		"rewritten": through(func(*httputil.ProxyRequest) string { return backend.Host }),
	} {
		output, err := inspect(t, agent, "--method", "tools/call", "--tool-name", "add_note", "--tool-arg", "title="+title)
		require.NoError(t, err, output)
	}
	assert.Equal(t, []string{"kept", "public", "rewritten"}, w.notesFound(api.MemoryQuery{}))

	refusal, err := inspect(t, w.Worker(), "--method", "tools/list")
	assert.Error(t, err)
	assert.Contains(t, refusal, "A worker token only claims sessions")
}
