package account_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/cmd/internal/worker/account"
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/claude"
)

// newPool finds three accounts: one in two directories, and two with one email.
func newPool(t *testing.T) (pool *account.Pool, home string) {
	t.Helper()
	home = t.TempDir()
	for dir, login := range map[string][2]string{
		".claude":             {"own", "owner@example.com"},
		".claude-copy":        {"own", "renamed@example.com"},
		".claude-team":        {"team", "work@example.com"},
		".claude-work":        {"work", "work@example.com"},
		".claude-deep/nested": {"deep", "deep@example.com"},
		".claudette":          {"unrelated", "other@example.com"},
	} {
		modeltest.SignInClaude(t, filepath.Join(home, dir), login[0], login[1])
	}
	return &account.Pool{CLIs: []agent.CLI{claude.CLI()}, Env: []string{"HOME=" + home}}, home
}

func picks(pool *account.Pool, project string, count int) (ids []string) {
	for range count {
		picked, _ := pool.Pick("claude", "acme", project, nil)
		ids = append(ids, picked.ID)
	}
	return ids
}

func TestSessionsRotateOverNamedAccountsAndThenThoseFound(t *testing.T) {
	t.Parallel()
	pool, home := newPool(t)
	pool.Rules.First = []account.Home{{Runtime: "claude", Dir: filepath.Join(home, ".claude-work")}, {Runtime: "claude", Dir: filepath.Join(home, "empty")}}

	assert.Equal(t, []string{"work", "own", "team", "work"}, picks(pool, "", 4))

	logins, _ := pool.Report("acme")
	require.Len(t, logins, 4)
	assert.True(t, logins[1].SignedOut)
	assert.Contains(t, logins[1].Remedy, "empty claude auth login")
}

func TestRulesNameAnAccountInAnyWay(t *testing.T) {
	t.Parallel()
	pool, home := newPool(t)
	pool.Rules = account.Rules{
		Exclude:  []string{filepath.Join(home, ".claude-copy"), "misspelt@example.com"},
		Projects: map[string][]string{"Work@example.com": {"acme/app", "acme/site"}, "team": {"site"}},
	}

	assert.Equal(t, []string{"work", "work"}, picks(pool, "app", 2))
	assert.Equal(t, []string{"team", "work"}, picks(pool, "site", 2))
	assert.Equal(t, []string{""}, picks(pool, "", 1))
	logins, barred := pool.Report("other")
	assert.Empty(t, logins)
	assert.Equal(t, []string{"claude"}, barred)
	assert.Equal(t, []string{"misspelt@example.com"}, pool.Unmatched())
	assert.Contains(t, pool.Homes(), filepath.Join(home, ".claude-copy"))
}

func TestRefusedDirectoryGivesWayToAnotherOfTheSameAccount(t *testing.T) {
	t.Parallel()
	pool, home := newPool(t)
	pool.Rules.Exclude = []string{"work@example.com"}
	for _, dir := range []string{".claude", ".claude-copy"} {
		picked, _ := pool.Pick("claude", "acme", "", nil)
		assert.Equal(t, filepath.Join(home, dir), picked.Dir())
		pool.SignOut(picked, &agent.Refusal{Reason: agent.SignedOut})
	}

	logins, _ := pool.Report("acme")
	assert.True(t, logins[0].SignedOut)
}

func TestKeyTakesThePlaceOfLoginsAndNoSecretIsReported(t *testing.T) {
	t.Parallel()
	pool, _ := newPool(t)
	logins, _ := pool.Report("acme")
	pool.Env = append(pool.Env, "ANTHROPIC_API_KEY=made-up-key")
	keys, _ := pool.Report("acme")

	assert.Len(t, keys, 1)
	reported, err := json.Marshal(append(logins, keys...))
	require.NoError(t, err)
	assert.NotContains(t, string(reported), "made-up")
}
