package claude

import (
	"context"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

const (
	// confinedTools are the built-in tools under a permit short of all. They are
	// named one by one, since some others act without a prompt.
	confinedTools = "Read,Glob,Grep,Edit,Write,NotebookEdit,Bash,WebFetch,WebSearch,Agent,TodoWrite,TaskStop,AskUserQuestion"

	carryOn = " Nobody can approve it now, so don't retry it or work around it. Do what you can without it, and say in your result what is left."
)

// permissions is a permit as it works out on this machine.
type permissions struct {
	permit    agent.Permit
	sandboxed bool // commands run, inside Claude Code's sandbox
}

func permissionsFor(ctx context.Context, job agent.Job) permissions {
	p := permissions{permit: job.Permit}
	if p.permit == agent.PermitSandbox {
		if p.sandboxed = trySandbox(ctx, "", job.Env) == nil; !p.sandboxed {
			job.Log("The agent can't run commands: this worker has no working sandbox. On Linux it needs bubblewrap, socat and user namespaces.")
		}
	}
	return p
}

// args never chooses bypassPermissions, which Claude Code refuses to root: under
// the permit all, each prompt is granted instead.
func (p permissions) args() []string {
	switch p.permit {
	case agent.PermitAll:
		return []string{"--permission-mode", "acceptEdits"}
	case agent.PermitSandbox:
		return []string{"--permission-mode", "acceptEdits", "--tools", confinedTools}
	default:
		return []string{"--permission-mode", "default", "--tools", confinedTools}
	}
}

func (p permissions) settings(job agent.Job) object {
	rules := object{"allow": []string{"mcp__" + serverName + "__*"}}
	settings := object{"permissions": rules}
	if p.permit != agent.PermitAll {
		// Without this, commands that look harmless and fetches from well-known
		// sites would go ahead unasked.
		rules["ask"] = []string{"Bash", "WebFetch"}
	}
	if p.sandboxed {
		rules["ask"] = []string{"WebFetch"}
		settings["sandbox"] = sandboxSettings(job)
	}
	return settings
}

// refusal answers a prompt for the tool: "" to allow it, else what to tell the model.
func (p permissions) refusal(tool string) string {
	switch {
	case tool == "AskUserQuestion":
		return "Nobody sees this tool's questions. Use the ask tool of the intray server instead, then carry on or end your turn: the answer comes in a later brief."
	case p.permit == agent.PermitAll:
		return ""
	case p.permit != agent.PermitSandbox:
		return "This worker (--permit ask) allows only reading files in the checkout and the intray tools." + carryOn
	case p.sandboxed && tool == "Bash":
		// Granting it would trust that the sandbox is on. What Claude Code runs
		// without a prompt, it knows to be inside.
		return "This worker runs only commands that Claude Code can clear for its sandbox, and this one's form needs a person's approval. " +
			"Write it as plain commands, without loops, substitutions or git -c, or as a script in the checkout."
	case p.sandboxed:
		return "This worker (--permit sandbox) allows only reads and edits in the checkout, and commands inside the sandbox, which has no network." + carryOn
	default:
		return "This worker (--permit sandbox) allows only reads and edits in the checkout, and no commands, because it has no working sandbox." + carryOn
	}
}
