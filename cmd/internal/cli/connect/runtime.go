package connect

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/claude"
	"github.com/intray/intray/cmd/internal/worker/agent/codex"
	"github.com/intray/intray/server/api"
)

// Place is where one agent CLI keeps a person's own settings.
type Place struct {
	Runtime string `json:"runtime"`
	Title   string `json:"title"`
	Home    string `json:"home"`
	Servers string `json:"servers"` // the file of its MCP servers
	Hooks   string `json:"hooks"`   // and of its hooks
}

// Locate finds the settings that a runtime, claude or codex, would use in this environment.
func Locate(runtime string) (Place, error) {
	cli := map[string]agent.CLI{api.RuntimeClaude: claude.CLI(), api.RuntimeCodex: codex.CLI()}[runtime]
	chosen := os.Getenv(cli.HomeVariable)
	userHome, err := os.UserHomeDir()
	if err != nil && chosen == "" {
		return Place{}, err
	}
	home, err := filepath.Abs(cmp.Or(chosen, filepath.Join(userHome, cli.Home)))
	place := Place{Runtime: runtime, Title: cli.Title, Home: home}
	switch {
	case runtime == api.RuntimeCodex:
		place.Servers, place.Hooks = filepath.Join(home, "config.toml"), filepath.Join(home, "hooks.json")
	case chosen == "":
		place.Servers, place.Hooks = home+".json", filepath.Join(home, "settings.json")
	default:
		place.Servers, place.Hooks = filepath.Join(home, ".claude.json"), filepath.Join(home, "settings.json")
	}
	return place, err
}

// ended is what a hook says in place of a state when the person closes the session.
const ended = "ended"

// trigger is an event of a CLI's, and what it means for the session.
type trigger struct {
	event, matcher string
	state          api.TerminalState
}

func (p Place) triggers() []trigger {
	both := []trigger{
		{"UserPromptSubmit", "", api.TerminalWorking},
		{"PermissionRequest", "", api.TerminalWaiting},
		{"PostToolUse", "", api.TerminalWorking},
		{"Stop", "", api.TerminalFinished},
		{"SessionEnd", "", ended},
	}
	if p.Runtime == api.RuntimeCodex {
		return append(both,
			trigger{"PreToolUse", "request_user_input", api.TerminalWaiting},
			trigger{"Interrupt", "", api.TerminalFinished})
	}
	return append(both,
		trigger{"PreToolUse", "AskUserQuestion", api.TerminalWaiting},
		trigger{"PostToolUseFailure", "", api.TerminalWorking},
		trigger{"StopFailure", "", api.TerminalWaiting},
		// These come after a pause, and mend what a parallel tool or an interruption has left wrong.
		trigger{"Notification", "permission_prompt|elicitation_dialog", api.TerminalWaiting},
		trigger{"Notification", "idle_prompt", api.TerminalFinished})
}
