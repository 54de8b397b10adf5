package codex

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

const (
	title        = "Codex"
	home         = ".codex"
	homeVariable = "CODEX_HOME"
)

// CLI describes Codex.
func CLI() agent.CLI {
	return agent.CLI{
		Name: api.RuntimeCodex, Title: title, Install: "npm install -g @openai/codex", Tested: "0.177.4",
		Home: home, HomeVariable: homeVariable, KeyVariables: []string{"OPENAI_API_KEY", "CODEX_API_KEY"},
		Login: login, SignIn: signIn, Sandbox: trySandbox,
		OwnSettings: func(dir string) []string {
			return []string{"-c", fmt.Sprintf(`projects={%q={trust_level="untrusted"}}`, dir)}
		},
		At: func(path string) agent.Runtime { return Runtime{Path: path} },
	}
}

func login(dir string) (agent.Login, bool) {
	var stored struct {
		Tokens struct {
			AccountID string `json:"account_id"`
			IDToken   string `json:"id_token"`
		}
	}
	agent.ReadJSON(filepath.Join(dir, "auth.json"), &stored)
	var claims struct {
		Email string
		Auth  struct {
			User string `json:"chatgpt_user_id"`
			Plan string `json:"chatgpt_plan_type"`
		} `json:"https://api.openai.com/auth"`
	}
	if parts := strings.Split(stored.Tokens.IDToken, "."); len(parts) == 3 {
		payload, _ := base64.RawURLEncoding.DecodeString(parts[1])
		_ = json.Unmarshal(payload, &claims) // the account's id is enough
	}
	id := stored.Tokens.AccountID
	if id != "" && claims.Auth.User != "" {
		id += "/" + claims.Auth.User // a team's members share the account's id, but not a quota
	}
	return agent.Login{ID: id, Email: claims.Email, Plan: claims.Auth.Plan}, id != ""
}

func signIn(dir string) string {
	if filepath.Base(cmp.Or(dir, home)) == home {
		return "codex login"
	}
	return homeVariable + "=" + agent.Quote(dir) + " codex login"
}
