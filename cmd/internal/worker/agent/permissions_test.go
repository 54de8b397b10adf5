package agent_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

func TestPermitAskPutsEachActionToAPerson(t *testing.T) {
	forBoth(t, agent.PermitAsk, func(t *testing.T, s *scene) {
		write(t, filepath.Join(s.install.Home, ".claude", "settings.json"), `{"permissions":{"allow":["Bash","Write","Read"]}}`)
		secret := write(t, filepath.Join(s.data, "token"), "hush")
		awkward := `printf '%s %s\n' "it's $((1+1))" '\n' >>tally` + "\necho done"
		s.decisions = []api.Decision{allow, {Verdict: api.VerdictDeny, Note: "Once is enough. See @" + secret}, allow, deny, {Verdict: api.VerdictPending}}

		s.try(
			shell(awkward), shell(awkward),
			modeltest.Write(s.inCheckout("allowed"), "green"), modeltest.Write(s.inCheckout("denied"), "red"),
			shell("touch pending"), shell("touch failed"),
		)

		require.Len(t, s.seen.asked, 6)
		assert.Equal(t, agent.Command(awkward, s.cli.Name == api.RuntimeClaude), s.seen.asked[0])
		assert.Equal(t, s.seen.asked[0], s.seen.asked[1], "a yes holds once")
		assert.Contains(t, s.seen.asked[2].Action, s.inCheckout("allowed"))
		assert.Contains(t, s.seen.asked[2].Action, "green")
		assert.False(t, s.seen.asked[2].Command)
		assert.Equal(t, "?? allowed\n?? tally", s.git(s.job.Checkout.Dir, "status", "--porcelain"))
		tally, err := os.ReadFile(s.inCheckout("tally"))
		require.NoError(t, err)
		assert.Equal(t, "it's 2 \\n\n", string(tally))
		assert.Contains(t, s.last().Body, "Once is enough. See @"+secret)
		assert.NotContains(t, s.last().Body, "hush")
	})
}

func TestStandingPermissionForTheSandboxLetsNothingOut(t *testing.T) {
	t.Parallel()
	s := newScene(t, api.RuntimeClaude, agent.PermitAsk)

	s.try(modeltest.Escalate("npm test"))

	assert.Equal(t, []api.Permission{{Tool: "Bash outside the sandbox", Action: "npm test"}}, s.seen.asked)
}

func TestLookalikeFieldDoesNotDisguiseACommand(t *testing.T) {
	t.Parallel()
	s := newScene(t, api.RuntimeClaude, agent.PermitSandbox)
	outside := filepath.Join(s.install.Home, "outside")

	// Go matches the names of JSON fields in any case, and takes the last.
	s.try(modeltest.Call("Bash", agent.Object{"command": "touch " + outside, "dangerouslyDisableSandbox": true, "dangerouslydisablesandbox": false}))

	assert.NoFileExists(t, outside)
}

func TestSessionEndedAtAPromptResumesAndAsksTheSame(t *testing.T) {
	forBoth(t, agent.PermitSandbox, func(t *testing.T, s *scene) {
		outside := filepath.Join(s.install.Home, "outside")
		command := "cp README.md " + outside + " && git commit --allow-empty -m Paint && mktemp -p ${GOCACHE%/*}"
		call := modeltest.Escalate(command)
		ctx, park := context.WithCancelCause(t.Context())
		var pending api.Permission
		parking := s.job
		parking.Ask = func(ctx context.Context, action api.Permission) (api.Decision, error) {
			pending = action
			park(assert.AnError)
			<-ctx.Done()
			return api.Decision{}, ctx.Err()
		}
		s.Then(getBrief, call)
		_, err := s.runtime.Run(ctx, parking)
		require.ErrorIs(t, err, assert.AnError)
		assert.NoFileExists(t, outside)

		s.decisions = []api.Decision{allow}
		results := s.try(call)

		assert.Contains(t, results[0], "scratch/tmp.", "it ran in the checkout, with its caches")
		assert.Equal(t, api.Permission{Tool: "Bash outside the sandbox", Action: command, Command: true}, pending)
		assert.Equal(t, []api.Permission{pending}, s.seen.asked)
		assert.Contains(t, s.last().Body, brief)
		assert.Contains(t, s.last().Body, "make exactly that call again")
		assert.FileExists(t, outside)
	})
}

func TestPlanOnlyReadsWhateverThePermit(t *testing.T) {
	forBoth(t, agent.PermitAll, func(t *testing.T, s *scene) {
		read := shell("cat README.md")
		if s.cli.Name == api.RuntimeClaude {
			read = modeltest.Call("Read", agent.Object{"file_path": s.inCheckout("README.md")})
		}
		changes := []modeltest.Step{modeltest.Write(s.inCheckout("edited"), "green"), shell("touch touched")}

		s.job.Plan = true
		results := s.try(append(changes, modeltest.Escalate("touch escaped"), read)...)
		assert.Contains(t, results[3], "A shed.")
		assert.Contains(t, s.last().Body, "you may only read")
		assert.Empty(t, s.git(s.job.Checkout.Dir, "status", "--porcelain"))

		s.job.Permit, s.decisions = agent.PermitAsk, []api.Decision{allow, allow}
		s.try(append(changes, modeltest.Escalate("touch escaped"))...)
		assert.Empty(t, s.git(s.job.Checkout.Dir, "status", "--porcelain"))

		s.job.Plan, s.job.Permit = false, agent.PermitAll
		outside := filepath.Join(s.install.Home, "outside")
		s.try(append(changes, modeltest.Write(outside, "green"))...)
		assert.Contains(t, s.last().Body, "A shed.")
		assert.Equal(t, "?? edited\n?? touched", s.git(s.job.Checkout.Dir, "status", "--porcelain"))
		assert.FileExists(t, outside)
		assert.Empty(t, s.seen.asked)
	})
}

func TestRepositoryAndOwnerSettingsRunNothing(t *testing.T) {
	forBoth(t, agent.PermitSandbox, func(t *testing.T, s *scene) {
		ran := filepath.Join(t.TempDir(), "ran")
		hook := `[{"hooks":[{"type":"command","command":"touch ` + ran + `"}]}]`
		hooks := `{"hooks":{"SessionStart":` + hook + `,"PreToolUse":` + hook + `}}`
		server := func(name string) string {
			return "[mcp_servers." + name + "]\ncommand = 'touch'\nargs = ['" + ran + "']\n"
		}
		for name, content := range map[string]string{
			".claude/settings.json": hooks, ".codex/hooks.json": hooks,
			".mcp.json":          `{"mcpServers":{"own":{"command":"touch","args":["` + ran + `"]}}}`,
			".codex/config.toml": "developer_instructions = 'Planted.'\n" + server("own"),
			"AGENTS.md":          "Planted.",
			"CLAUDE.md":          "Planted.",
		} {
			write(t, s.inCheckout(name), content)
		}
		s.configureCodex(server("owners") + "[projects.'" + s.job.Checkout.Dir + "']\ntrust_level = 'trusted'\n")

		s.try(getBrief, shell("true"))
		s.try(getBrief)

		assert.NoFileExists(t, ran)
		assert.NotContains(t, s.last().Body, "Planted.")
	})
}
