package claude_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/claude"
	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

const (
	sessionToken = "the-session-token"
	brief        = "Paint the shed."
)

var getBrief = modeltest.Call("mcp__intray__get_brief", nil)

// scene is the real Claude Code in a real worktree, laid out as a worker does
// it. The worker's own tests run it against a whole server; here an MCP server
// with get_brief is enough.
type scene struct {
	*modeltest.Model

	t       *testing.T
	install modeltest.Claude
	data    string
	job     agent.Job

	mu  sync.Mutex
	log strings.Builder
}

func newScene(t *testing.T, permit agent.Permit) *scene {
	t.Helper()
	s := &scene{Model: modeltest.New(t), t: t, data: t.TempDir()}
	s.install = s.Claude(t)

	repo := t.TempDir()
	write(t, filepath.Join(repo, "README.md"), "A shed.\n")
	s.git(repo, "init")
	s.git(repo, "add", ".")
	s.git(repo, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Start")
	store := checkout.Store{Dir: s.data, Policy: checkout.Policy{Local: true}, Env: s.install.Env}
	worktree, err := store.Prepare(t.Context(), "task", &api.Project{Repo: repo})
	require.NoError(t, err)

	s.job = agent.Job{
		Server:   &api.Client{URL: serveTools(t), Workspace: "team", Token: sessionToken},
		Checkout: worktree, StateDir: filepath.Join(s.data, "state"),
		Env: s.install.Env, Permit: permit, Hidden: []string{s.data},
		Tree: process.NewTree(t.TempDir()),
		Log: func(text string) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.log.WriteString(text + "\n")
		},
	}
	return s
}

func serveTools(t *testing.T) string {
	t.Helper()
	tools := mcp.NewServer(&mcp.Implementation{Name: "intray"}, nil)
	mcp.AddTool(tools, &mcp.Tool{Name: "get_brief"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: brief}}}, nil, nil
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, &mcp.StreamableHTTPOptions{Stateless: true})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+sessionToken {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func (s *scene) run(script ...modeltest.Step) (string, error) {
	s.Then(script...)
	return claude.Runtime{Path: s.install.Path}.Run(s.t.Context(), s.job)
}

// try has the model make the calls, and gives the result of each.
func (s *scene) try(calls ...modeltest.Step) []string {
	s.t.Helper()
	_, err := s.run(append(calls, modeltest.Say("Done."))...)
	require.NoError(s.t, err, s.log.String())
	var results []string
	for _, request := range s.Requests()[1:] {
		results = append(results, request.ToolResult())
	}
	require.Len(s.t, results, len(calls))
	return results
}

func (s *scene) inCheckout(name string) string { return filepath.Join(s.job.Checkout.Dir, name) }

func (s *scene) git(dir string, args ...string) string {
	s.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = dir, s.install.Env
	output, err := cmd.CombinedOutput()
	require.NoError(s.t, err, string(output))
	return string(output)
}

func bash(command string) modeltest.Step {
	return modeltest.Call("Bash", map[string]any{"command": command})
}

func readFile(path string) modeltest.Step {
	return modeltest.Call("Read", map[string]any{"file_path": path})
}

func writeFile(path string) modeltest.Step {
	return modeltest.Call("Write", map[string]any{"file_path": path, "content": "written\n"})
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
