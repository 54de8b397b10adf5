package agent_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/acp"
	"github.com/intray/intray/cmd/internal/worker/agent/claude"
	"github.com/intray/intray/cmd/internal/worker/agent/codex"
	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

const (
	sessionToken = "the-session-token"
	brief        = "Paint the shed."
)

var (
	getBrief = modeltest.Tool("get_brief", nil)
	say      = modeltest.Say
	shell    = modeltest.Shell

	allow = api.Decision{Verdict: api.VerdictAllow}
	deny  = api.Decision{Verdict: api.VerdictDeny}
)

// scene is a real agent CLI in a real worktree, laid out as a worker does it. The
// worker's own tests have a whole server; here get_brief and filing are enough.
type scene struct {
	*modeltest.Model

	t       *testing.T
	cli     agent.CLI
	install modeltest.Install
	runtime agent.Runtime
	data    string
	job     agent.Job

	mu        sync.Mutex
	decisions []api.Decision // for the coming prompts; any further one is an error
	seen      seen
}

// seen is what the latest session reported.
type seen struct {
	log   string
	asked []api.Permission
	filed []api.NewItem
	usage api.Usage
	quota agent.Quota
	turns int
	alive bool
}

// forBoth runs a test with Claude Code and with Codex.
func forBoth(t *testing.T, permit agent.Permit, test func(*testing.T, *scene)) {
	t.Helper()
	t.Parallel()
	for _, name := range []string{api.RuntimeClaude, api.RuntimeCodex} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newScene(t, name, permit))
		})
	}
}

func newScene(t *testing.T, runtime string, permit agent.Permit) *scene {
	t.Helper()
	s := &scene{Model: modeltest.New(t), t: t, data: t.TempDir()}
	switch runtime {
	case api.RuntimeClaude:
		s.cli, s.install = claude.CLI(), s.Claude(t)
		s.runtime = s.cli.At(s.install.Path)
	case api.RuntimeACP:
		s.install = s.Gemini(t)
		var err error
		s.runtime, err = acp.Parse("gemini --acp", s.install.Env)
		require.NoError(t, err)
	case api.RuntimeCodex:
		s.cli, s.install = codex.CLI(), s.Codex(t)
		s.runtime = s.cli.At(s.install.Path)
	}

	repo := t.TempDir()
	write(t, filepath.Join(repo, "README.md"), "A shed.\n")
	write(t, filepath.Join(s.install.Home, ".gitconfig"), "[user]\nname = Agent\nemail = agent@example.com\n")
	s.git(repo, "init")
	s.git(repo, "add", ".")
	s.git(repo, "commit", "-m", "Start")
	store := checkout.Store{Dir: s.data, Policy: checkout.Policy{Local: true}, Env: s.install.Env}
	worktree, err := store.Prepare(t.Context(), "task", &api.Project{Repo: repo})
	require.NoError(t, err)

	s.job = agent.Job{
		Server:   &api.Client{URL: s.serve(), Workspace: "team", Token: sessionToken},
		Checkout: worktree, StateDir: s.dir("state"), Attachments: s.dir("files/in"), Artifacts: s.dir("files/out"),
		Env: s.install.Env, Permit: permit, Hidden: []string{s.data}, Tree: process.NewTree(t.TempDir()),
		Ask:       s.ask,
		Log:       func(text string) { s.note(func() { s.seen.log += text + "\n" }) },
		Alive:     func() { s.note(func() { s.seen.alive = true }) },
		Used:      func(usage api.Usage) { s.note(func() { s.seen.usage = usage }) },
		Quota:     func(quota agent.Quota) { s.note(func() { s.seen.quota = quota }) },
		TurnEnded: func() { s.note(func() { s.seen.turns++ }) },
	}
	return s
}

func (s *scene) note(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *scene) ask(_ context.Context, action api.Permission) (api.Decision, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen.asked = append(s.seen.asked, action)
	if len(s.decisions) == 0 {
		return allow, assert.AnError
	}
	decision := s.decisions[0]
	s.decisions = s.decisions[1:]
	return decision, nil
}

func (s *scene) serve() string {
	tools := mcp.NewServer(&mcp.Implementation{Name: "intray"}, nil)
	mcp.AddTool(tools, &mcp.Tool{Name: "get_brief"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: brief}}}, nil, nil
	})
	routes := http.NewServeMux()
	routes.Handle("/api/v1/w/team/mcp", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, &mcp.StreamableHTTPOptions{Stateless: true}))
	routes.HandleFunc("POST /api/v1/w/team/items", func(w http.ResponseWriter, r *http.Request) {
		var item api.NewItem
		assert.NoError(s.t, json.NewDecoder(r.Body).Decode(&item))
		s.note(func() { s.seen.filed = append(s.seen.filed, item) })
		w.Header().Set("Content-Type", "application/json")
		assert.NoError(s.t, json.NewEncoder(w).Encode(api.Filed{}))
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+sessionToken {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	s.t.Cleanup(server.Close)
	return server.URL
}

// run runs a session.
func (s *scene) run(script ...modeltest.Step) (string, error) {
	s.Then(script...)
	s.note(func() { s.seen = seen{} })
	output, err := s.runtime.Run(s.t.Context(), s.job)
	s.note(func() { s.t.Logf("the session's log:\n%s", s.seen.log) })
	return output, err
}

// try has the model make the calls, and gives the result of each.
func (s *scene) try(calls ...modeltest.Step) []string {
	s.t.Helper()
	earlier := len(s.Requests())
	_, err := s.run(append(calls, say("Done."))...)
	require.NoError(s.t, err)
	var results []string
	for _, request := range s.Requests()[earlier+1:] {
		results = append(results, request.ToolResult())
	}
	require.Len(s.t, results, len(calls))
	return results
}

// turn runs a session in which the model only speaks, and gives its request.
func (s *scene) turn(words string) modeltest.Request {
	s.t.Helper()
	output, err := s.run(say(words))
	require.NoError(s.t, err)
	require.Equal(s.t, words, output)
	return s.last()
}

func (s *scene) last() modeltest.Request { return s.Requests()[len(s.Requests())-1] }

// signIn makes a login, and gives its directory.
func (s *scene) signIn(id string) string {
	dir := filepath.Join(s.install.Home, s.cli.Home+"-"+id)
	if s.cli.Name == api.RuntimeClaude {
		modeltest.SignInClaude(s.t, dir, id, id+"@example.com")
	} else {
		s.SignInCodex(s.t, dir, id, id+"@example.com")
	}
	return dir
}

// configureCodex adds to the owner's config.toml.
func (s *scene) configureCodex(tables string) {
	path := filepath.Join(s.install.Home, ".codex", "config.toml")
	config, _ := os.ReadFile(path)
	write(s.t, path, string(config)+tables)
}

func (s *scene) inCheckout(name string) string { return filepath.Join(s.job.Checkout.Dir, name) }

func (s *scene) dir(name string) string {
	path := filepath.Join(s.data, name)
	require.NoError(s.t, os.MkdirAll(path, 0o700))
	return path
}

func (s *scene) git(dir string, args ...string) string {
	s.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = dir, s.install.Env
	output, err := cmd.CombinedOutput()
	require.NoError(s.t, err, string(output))
	return strings.TrimSpace(string(output))
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
