package claude

import (
	"path/filepath"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

const (
	title        = "Claude Code"
	home         = ".claude"
	homeVariable = "CLAUDE_CONFIG_DIR"
)

// CLI describes Claude Code.
func CLI() agent.CLI {
	return agent.CLI{
		Name: api.RuntimeClaude, Title: title, Install: "npm install -g @anthropic-ai/claude-code", Tested: "2.1.358",
		Home: home, HomeVariable: homeVariable, KeyVariables: keyVariables(),
		Login: login, SignIn: signIn, Sandbox: trySandbox,
		OwnSettings: func(string) []string { return []string{"--setting-sources=user"} },
		At:          func(path string) agent.Runtime { return Runtime{Path: path} },
	}
}

func keyVariables() []string {
	return []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"}
}

func login(dir string) (agent.Login, bool) {
	var profile struct {
		OAuthAccount struct{ AccountUUID, EmailAddress string }
	}
	agent.ReadJSON(filepath.Join(dir, ".claude.json"), &profile)
	if profile.OAuthAccount.AccountUUID == "" && filepath.Base(dir) == home {
		agent.ReadJSON(dir+".json", &profile) // where it is unless the directory was named
	}
	var credentials struct { // macOS keeps them in the Keychain instead
		ClaudeAIOAuth struct{ SubscriptionType string }
	}
	agent.ReadJSON(filepath.Join(dir, ".credentials.json"), &credentials)
	account := profile.OAuthAccount
	return agent.Login{ID: account.AccountUUID, Email: account.EmailAddress, Plan: credentials.ClaudeAIOAuth.SubscriptionType}, account.AccountUUID != ""
}

func signIn(dir string) string {
	if dir == "" || filepath.Base(dir) == home {
		return "claude auth login"
	}
	return homeVariable + "=" + agent.Quote(dir) + " claude auth login"
}
