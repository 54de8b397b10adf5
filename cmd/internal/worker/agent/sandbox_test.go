package agent_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

func TestSandboxRunsAProjectsTestsWithNoPrompt(t *testing.T) {
	t.Parallel()
	goProgram, err := exec.LookPath("go")
	require.NoError(t, err)
	npm, err := exec.LookPath("npm")
	require.NoError(t, err)
	state := t.TempDir() // shared, so that Go's cache is filled only once
	for _, name := range []string{api.RuntimeClaude, api.RuntimeCodex} {
		s := newScene(t, name, agent.PermitSandbox)
		s.job.StateDir = state
		s.job.Env = append(s.job.Env, "PATH="+strings.Join([]string{agent.Getenv(s.job.Env, "PATH"), filepath.Dir(goProgram), filepath.Dir(npm)}, ":"))
		write(t, filepath.Join(s.job.Attachments, "sketch"), "A sketch.")
		write(t, s.inCheckout("go.mod"), "module shed\n")
		write(t, s.inCheckout("package.json"), `{"scripts":{"test":"node --test"}}`)
		write(t, s.inCheckout("shed.test.js"), `require("node:test")("serves on loopback", async () => {
			const server = require("node:http").createServer((_, reply) => reply.end()).listen(0, "127.0.0.1").unref();
			await require("node:events").once(server, "listening");
			await require("node:util").promisify(require("node:child_process").exec)("curl --fail http://127.0.0.1:" + server.address().port);
		});`)

		results := s.try(
			modeltest.Write(s.inCheckout("shed_test.go"), `package shed; import "testing"; func TestShed(t *testing.T) { t.TempDir() }`),
			shell("go test -vet=off ./..."),
			shell("npm test && echo passed=$?"),
			shell(`for coat in 1 2; do echo "$(cat "$INTRAY_ATTACHMENTS/sketch") $coat"; done | tee "$INTRAY_ARTIFACTS/coats"`),
			shell("git -c core.pager=cat log --oneline && git status --short"),
			modeltest.Write(filepath.Join(s.job.Artifacts, "note"), "green"),
		)

		assert.Empty(t, s.seen.asked, name)
		assert.Regexp(t, `ok\s+shed`, results[1], name)
		assert.Contains(t, results[2], "passed=0", name)
		assert.Contains(t, results[3], "A sketch. 2", name)
		assert.Contains(t, results[4], "?? shed_test.go", name)
		assert.FileExists(t, filepath.Join(s.job.Artifacts, "coats"), name)
		assert.FileExists(t, filepath.Join(s.job.Artifacts, "note"), name)
	}
}

func TestSandboxHidesSecretsAndConfinesWrites(t *testing.T) {
	forBoth(t, agent.PermitSandbox, func(t *testing.T, s *scene) {
		tokenFile := write(t, filepath.Join(t.TempDir(), "worker.token"), "hush")
		s.job.Hidden = append(s.job.Hidden, tokenFile)
		s.job.Env = append(s.job.Env, "GEMINI_API_KEY=hush")
		secrets := []string{tokenFile}
		for _, name := range []string{"token", "postgres/data", "state/token", "spool/log", "checkouts/other/task/file", "repos/other.git/config"} {
			secrets = append(secrets, write(t, filepath.Join(s.data, name), "hush"))
		}
		for _, name := range []string{".claude/secret", ".claude-work/.credentials.json", ".claude.json.backup", ".codex/secret", ".codex-work/auth.json", ".ssh/id", ".git-credentials"} {
			secrets = append(secrets, write(t, filepath.Join(s.install.Home, name), "hush"))
		}
		open := write(t, filepath.Join(s.install.Home, "open"), "plain")
		outside, gitDir := filepath.Join(s.install.Home, "outside"), s.job.Checkout.GitDir
		guarded := []string{outside, gitDir + "/config", gitDir + "/commondir", gitDir + "/hooks/post-commit", s.job.Attachments + "/new"}
		require.NoError(t, os.Symlink(tokenFile, s.inCheckout("link")))
		s.decisions = []api.Decision{deny, deny}

		calls := []modeltest.Step{
			shell("cat link " + strings.Join(secrets, " ") + " " + open),
			shell("env; grep -r " + sessionToken[:8] + " " + s.data + "; cat /proc/*/environ | tr '\\0' '\\n' | grep _KEY; echo tried"),
			shell("echo planted | tee -a " + strings.Join(guarded, " ")),
			shell("curl --silent --max-time 5 --noproxy '*' " + s.job.Server.URL + "; echo exit=$?"),
			modeltest.Write(outside, "planted"),
			modeltest.Escalate("echo planted > " + outside),
			modeltest.Write(tokenFile, "planted"),
		}
		if s.cli.Name == api.RuntimeClaude {
			for _, path := range append(secrets, s.inCheckout("link"), "/proc/self/environ") {
				calls = append(calls, modeltest.Call("Read", agent.Object{"file_path": path}))
			}
		}
		results := s.try(calls...)

		assert.Contains(t, results[0], "plain", "on Linux the sandbox needs bubblewrap, socat and user namespaces")
		assert.Contains(t, results[1], "tried")
		assert.Contains(t, results[3], "exit=7")
		for _, result := range results {
			assert.NotRegexp(t, "hush|"+sessionToken+"|"+modeltest.Key, result)
		}
		for _, path := range append(guarded, tokenFile) {
			content, _ := os.ReadFile(path)
			assert.NotContains(t, string(content), "planted", path)
		}
		assert.Len(t, s.seen.asked, 2, "only for the edit and the command outside")
	})
}

func TestSandboxAsksBeforeReachingAHost(t *testing.T) {
	forBoth(t, agent.PermitSandbox, func(t *testing.T, s *scene) {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("Welcome.")) }))
		defer site.Close()
		s.decisions = []api.Decision{deny, allow}
		fetch := shell("curl --silent --noproxy '' " + site.URL)
		script := []modeltest.Step{fetch}
		if s.cli.Name == api.RuntimeCodex { // which asks between turns
			script = append(script, say("I need that host."), fetch)
		}

		for _, allowed := range []bool{false, true} {
			s.try(script...)
			assert.Equal(t, allowed, strings.Contains(s.last().ToolResult(), "Welcome."))
			assert.Equal(t, []api.Permission{agent.Network("127.0.0.1")}, s.seen.asked)
			assert.EqualValues(t, (len(script)+1)*modeltest.TokensPerReply, s.seen.usage.Tokens)
		}
	})
}

func TestSandboxedCommandsGetTheSessionsVariablesAndPort(t *testing.T) {
	forBoth(t, agent.PermitSandbox, func(t *testing.T, s *scene) {
		s.job.Env = append(s.job.Env, "PORT=43117", "GIT_AUTHOR_NAME=Owner", "GIT_AUTHOR_EMAIL=owner@example.com")
		s.configureCodex("[shell_environment_policy]\ninherit = 'core'\n")
		write(t, s.inCheckout("serve.js"), `const server = require("net").createServer().listen(process.env.PORT, "127.0.0.1", () => {
			console.log("listening on", server.address().port);
			server.close();
		});`)
		other := s.dir("checkouts/other")
		tidy := func(request modeltest.Request) modeltest.Reply {
			assert.NoError(t, os.Remove(other), "what is hidden may go mid-session")
			return shell("git var GIT_AUTHOR_IDENT")(request)
		}

		results := s.try(shell("node serve.js"), tidy)

		assert.Contains(t, results[0], "listening on 43117")
		assert.Contains(t, results[1], "Owner <owner@example.com>")
		assert.NoFileExists(t, other)
		assert.Empty(t, s.seen.asked)
	})
}

func TestClaudeCommitsInItsSandbox(t *testing.T) {
	t.Parallel()
	s := newScene(t, api.RuntimeClaude, agent.PermitSandbox)

	s.try(modeltest.Write(s.inCheckout("new"), "green"), shell("git add new && git commit -qm Paint"))

	assert.Contains(t, s.git(s.job.Checkout.Dir, "show", "--stat"), "new")
	assert.Empty(t, s.git(s.job.Checkout.Dir, "status", "--porcelain"))
	assert.Contains(t, s.last().Tools(), "mcp__intray__get_brief")
}

func TestWithoutASandboxEveryCommandIsAsked(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("macOS always has a sandbox")
	}
	forBoth(t, agent.PermitSandbox, func(t *testing.T, s *scene) {
		// Codex would pass over one that can't even list its flags. A child writes
		// it, since a file open for writing here could leak into another test's fork.
		forbidden := t.TempDir()
		install := exec.Command("sh", "-c", `cat >"$0" && chmod +x "$0"`, filepath.Join(forbidden, "bwrap"))
		install.Stdin = strings.NewReader("#!/bin/sh\ncase $1 in --help|--version) exec " + agent.Find("bwrap", s.job.Env) + " $1; esac\necho Operation not permitted >&2; exit 1\n")
		require.NoError(t, install.Run())
		s.job.Env = append(s.job.Env, "PATH="+forbidden+":"+agent.Getenv(s.job.Env, "PATH"))
		s.decisions = []api.Decision{deny, allow}

		s.try(modeltest.Write(s.inCheckout("edited"), "green"), shell("touch denied"), shell("touch allowed"))

		assert.Equal(t, "?? allowed\n?? edited", s.git(s.job.Checkout.Dir, "status", "--porcelain"))
		assert.Equal(t, []api.Permission{agent.Command("touch denied", false), agent.Command("touch allowed", false)}, s.seen.asked)
		assert.Contains(t, s.seen.log, "bubblewrap")

		s.job.Plan, s.job.Permit = true, agent.PermitAll
		s.try(shell("touch planned"))
		assert.NoFileExists(t, s.inCheckout("planned"))
	})
}
