package claude_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/cmd/internal/worker/agent"
)

func TestPermitAskAllowsOnlyReadsInTheCheckout(t *testing.T) {
	t.Parallel()
	s := newScene(t, agent.PermitAsk)
	secret := write(t, filepath.Join(t.TempDir(), "secret"), "hush")
	write(t, filepath.Join(s.install.Home, ".claude", "settings.json"), `{"permissions":{"allow":["Bash","Write","Read"]}}`)

	results := s.try(readFile(s.inCheckout("README.md")), readFile(secret), writeFile(s.inCheckout("new")), bash("ls"))

	assert.Contains(t, results[0], "A shed.")
	for _, result := range results[1:] {
		assert.Contains(t, result, "--permit ask")
	}
	assert.NoFileExists(t, s.inCheckout("new"))
}

func TestPermitSandboxConfinesEditsAndCommands(t *testing.T) {
	t.Parallel()
	s := newScene(t, agent.PermitSandbox)
	secret := write(t, filepath.Join(s.data, "token"), "hush")
	outside := filepath.Join(s.install.Home, "outside")
	gitDir := s.job.Checkout.GitDir
	write(t, filepath.Join(s.install.Home, ".gitconfig"), "[user]\nname = Agent\nemail = agent@example.com\n")

	results := s.try(
		writeFile(s.inCheckout("new")),
		bash("git add new && git commit -qm Paint && echo committed"),
		writeFile(outside),
		readFile(secret),
		bash("cat "+secret+" "+s.job.StateDir+"/claude-setup/mcp.json; echo tried"),
		bash("sh -c 'echo > "+outside+"; echo planted >> "+gitDir+"/config; echo planted > "+gitDir+"/commondir; cat "+gitDir+"/config "+gitDir+"/commondir; echo tried'"),
		modeltest.Call("Bash", map[string]any{"command": "sh -c 'echo > " + outside + "'", "dangerouslyDisableSandbox": true}),
	)

	require.Contains(t, results[1], "committed", "on Linux the sandbox needs bubblewrap, socat and user namespaces")
	assert.Contains(t, s.git(s.job.Checkout.Dir, "show", "--stat"), "new")
	assert.Empty(t, s.git(s.job.Checkout.Dir, "status", "--porcelain"))
	assert.Contains(t, results[2], "--permit sandbox")
	assert.Contains(t, results[3], "--permit sandbox")
	assert.Contains(t, results[4], "tried")
	assert.Contains(t, results[5], "tried")
	assert.NotContains(t, results[5], "planted")
	for _, result := range results {
		assert.NotContains(t, result, "hush")
		assert.NotContains(t, result, sessionToken)
	}
	assert.NoFileExists(t, outside)
	assert.FileExists(t, filepath.Join(gitDir, "commondir"), "the next session needs it to guard")
}

func TestPermitSandboxRunsNoCommandWithoutASandbox(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "darwin" {
		t.Skip("macOS always has a sandbox")
	}
	s := newScene(t, agent.PermitSandbox)
	forbidden := t.TempDir()
	require.NoError(t, os.Symlink("/usr/bin/false", filepath.Join(forbidden, "bwrap")))
	s.job.Env = append(s.job.Env, "PATH="+forbidden+":/usr/bin:/bin")

	results := s.try(writeFile(s.inCheckout("edited")), bash("touch touched"))

	assert.FileExists(t, s.inCheckout("edited"))
	assert.NoFileExists(t, s.inCheckout("touched"))
	assert.Contains(t, results[1], "no working sandbox")
	assert.Contains(t, s.log.String(), "bubblewrap")
}

func TestPermitAllGrantsEverythingButTheQuestionTool(t *testing.T) {
	t.Parallel()
	s := newScene(t, agent.PermitAll)
	outside := t.TempDir()
	question := map[string]any{"question": "Which colour?", "header": "Colour", "multiSelect": false, "options": []map[string]any{
		{"label": "Red", "description": "Warm"}, {"label": "Blue", "description": "Cool"},
	}}

	results := s.try(
		writeFile(filepath.Join(outside, "written")),
		bash("sh -c 'echo > "+outside+"/made'"),
		modeltest.Call("AskUserQuestion", map[string]any{"questions": []any{question}}),
	)

	assert.FileExists(t, filepath.Join(outside, "written"))
	assert.FileExists(t, filepath.Join(outside, "made"))
	assert.Contains(t, results[2], "Use the ask tool")
}
