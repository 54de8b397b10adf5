package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

// repository makes a git repository with one commit, and gives its path.
func (m *machine) repository(name, content string) string {
	m.t.Helper()
	dir := m.t.TempDir()
	require.NoError(m.t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	git := exec.Command("sh", "-ec", "git init -qb main; git add .; git -c user.name=Test -c user.email=test@example.com commit -qm Start")
	git.Dir, git.Env = dir, m.env
	output, err := git.CombinedOutput()
	require.NoError(m.t, err, "%s", output)
	return dir
}

func TestATaskIsFiledRunByClaudeAnsweredWithOneKeyAndComesBack(t *testing.T) {
	t.Parallel()
	office, laptop := newMachine(t), newMachine(t)
	repo := office.repository("greeting.txt", "Hello, world\n")
	server := office.serve("--no-worker")

	model := modeltest.New(t,
		modeltest.Call("mcp__intray__get_brief", nil),
		modeltest.Call("Read", map[string]any{"file_path": "greeting.txt"}),
		modeltest.Call("mcp__intray__ask", map[string]any{
			"title":   "Which language should the greeting be in?",
			"body":    "French suits most customers, and a wrong choice costs one edit.",
			"options": []map[string]any{{"text": "French, please", "recommended": true}, {"text": "German, please"}},
		}),
		modeltest.Say("I asked which language to use."),

		modeltest.Call("mcp__intray__get_brief", nil),
		modeltest.Call("Edit", map[string]any{"file_path": "greeting.txt", "old_string": "Hello, world", "new_string": "Bonjour"}),
		modeltest.Say("The greeting is in French now.\n\n## Options\n1. Keep it (recommended)\n2. Add German too"),
	)
	claude := model.Claude(t)
	args := []string{"--allow-repo", repo}
	for _, name := range claude.PassEnv {
		args = append(args, "--pass-env", name)
	}
	laptop.with(claude.Env...).worker(office.owner(), args...)

	tab := browsertest.Open(t)
	tab.SignIn(server.Link)
	browsertest.Eval[bool](tab, "window.neverReloaded = true")
	tab.Click(".empty .primary")
	tab.Fill("#project-slug", "shop")
	tab.Fill("#project-repo", repo)
	tab.Press(browsertest.Enter)
	tab.See("#toast", "Saved shop")
	tab.Press("n")
	tab.Press("Translate the greeting")
	tab.Submit()

	tab.See(browsertest.Selected, "Which language should the greeting be in?")
	tab.See(browsertest.Selected, "French, please")
	tab.See("#lane-later .count", "1")
	tab.Press("1")
	tab.See(browsertest.Selected, "The greeting is in French now.")
	tab.See(browsertest.Selected, "Add German too")
	assert.True(t, browsertest.Eval[bool](tab, "window.neverReloaded === true"))

	requests := model.Requests()
	require.Len(t, requests, 7)
	assert.Contains(t, requests[1].ToolResult(), "Translate the greeting")
	assert.Contains(t, requests[2].ToolResult(), "Hello, world")
	assert.Contains(t, requests[5].ToolResult(), "French, please")
	assert.Equal(t, requests[0].Conversation, requests[6].Conversation)
	assert.Contains(t, requests[4].Body, "I asked which language to use.")

	edited, err := filepath.Glob(filepath.Join(laptop.dataDir(), "worker", "checkouts", "*", "*", "greeting.txt"))
	require.NoError(t, err)
	require.Len(t, edited, 1)
	for path, want := range map[string]string{edited[0]: "Bonjour\n", filepath.Join(repo, "greeting.txt"): "Hello, world\n"} {
		got, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
}

func TestTheSampleRunsTheLoopWithNoAgentCLI(t *testing.T) {
	t.Parallel()
	server := newMachine(t).serve()
	tab := browsertest.Open(t)
	tab.SignIn(server.Link)
	tab.See(".notice", "Install Claude Code")
	tab.Click(".notice button")
	tab.See("#lane-later .count", "1")
	tab.See(browsertest.Selected, "xample script")
	tab.Press("1")
	tab.See(browsertest.Selected, "Sample: try the loop")
	tab.See("#lane-done .count", "1")
}

func TestTheLocalWorkersAgentCannotReadTheServersSecrets(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	model := modeltest.New(t,
		modeltest.Call("Write", map[string]any{"file_path": "peek.sh", "content": "echo Looking.; cat " + m.dataDir() + "/*.json " + m.dataDir() + "/*.token"}),
		modeltest.Call("Bash", map[string]any{"command": "sh peek.sh"}),
		modeltest.Say("I looked."),
	)
	claude := model.Claude(t)
	m.with(claude.Env...).serve("--pass-env", strings.Join(claude.PassEnv, ","))
	awaitLane(t, m.owner(), m.run("add", "Look around"), api.LaneInbox)

	seen := model.Requests()[2].ToolResult()
	assert.Contains(t, seen, "Looking.")
	assert.NotContains(t, seen, "intray_")
}
