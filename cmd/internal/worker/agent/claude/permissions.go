package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

// The built-in tools are named one by one, since some others act without a prompt.
const (
	readingTools  = "Read,Glob,Grep,WebFetch,WebSearch,TodoWrite,AskUserQuestion"
	confinedTools = readingTools + ",Edit,Write,NotebookEdit,Bash,Agent,TaskStop"
)

// permissions is a job's permit as it works out on this machine.
type permissions struct {
	job       agent.Job
	reach     agent.Reach
	sandboxed bool // commands run inside Claude Code's sandbox, unless a person lets one out
	trusted   bool // the repository's skills, hooks and MCP servers are loaded
}

func permissionsFor(ctx context.Context, job agent.Job) (permissions, error) {
	reach, err := job.Reach()
	sandboxed := !job.Plan && job.Sandboxed(func() error { return trySandbox(ctx, "", job.Env) })
	return permissions{job: job, reach: reach, sandboxed: sandboxed, trusted: trusts(ctx, job)}, err
}

// mode is never bypassPermissions, which Claude Code refuses to root: under the
// permit all, each prompt is granted instead.
func (p permissions) mode() string {
	if p.job.Plan || p.job.Permit == agent.PermitAsk {
		return "default"
	}
	return "acceptEdits"
}

// confirmedBy checks the mode that Claude Code reports. It silently drops a
// settings file that it finds invalid, and the sandbox with it. The mode is set
// only in that file, so it shows whether that happened.
func (p permissions) confirmedBy(mode string) bool {
	return mode == p.mode() || mode == "manual" && p.mode() == "default"
}

func (p permissions) args() []string {
	tools := confinedTools
	if p.job.Plan {
		tools = readingTools
	} else if p.job.Permit == agent.PermitAll {
		return nil
	}
	if p.trusted || len(p.job.Skills) > 0 {
		tools += ",Skill"
	}
	return []string{"--tools", tools}
}

func (p permissions) settings() agent.Object {
	// Without this, commands that look harmless and fetches from well-known
	// sites would go ahead without a prompt.
	ask := []string{"Bash", "WebFetch", "Skill"}
	if p.trusted { // and so would whatever a hook or a skill approves
		ask = append(ask, "WebSearch", "Read", "Glob", "Grep", "Edit", "Write", "NotebookEdit", "mcp__*")
	}
	rules := agent.Object{
		"defaultMode":           p.mode(),
		"additionalDirectories": []string{p.job.Artifacts},
		"allow":                 []string{toolPrefix + "*"},
		"ask":                   ask,
	}
	settings := agent.Object{"permissions": rules}
	if p.sandboxed {
		settings["sandbox"] = sandboxSettings(p.job, p.reach)
	}
	return settings
}

// input has the fields of tools' inputs that decide a prompt.
type input struct {
	Command     string `json:"command"`
	Unsandboxed any    `json:"dangerouslyDisableSandbox"`
	Host        string `json:"host"`
	File        string `json:"file_path"`
	Notebook    string `json:"notebook_path"`
	Path        string `json:"path"`
	Pattern     string `json:"pattern"`
	Skill, Args string
	Questions   []agent.Choice
}

var leavesDirectory = regexp.MustCompile(`(^|[{,])[/~]|\.\.`)

// decide answers a prompt: "" to allow it, else what to tell the model.
func (p permissions) decide(ctx context.Context, r request) string {
	var in input
	_ = json.Unmarshal(r.Input, &in) // another tool's fields may be of other types
	path := cmp.Or(in.File, in.Notebook, in.Path)
	reads := slices.Contains([]string{"Read", "Glob", "Grep"}, r.Tool)
	edits := slices.Contains([]string{"Edit", "Write", "NotebookEdit"}, r.Tool)
	if path == "" && (r.Tool == "Grep" || r.Tool == "Glob" && !leavesDirectory.MatchString(in.Pattern)) {
		path = p.job.Checkout.Dir
	}
	switch {
	case slices.ContainsFunc(p.job.ToolServers(), func(server agent.Connector) bool { return strings.HasPrefix(r.Tool, "mcp__"+server.Name+"__") }):
		return ""
	case r.Tool == "Skill":
		return p.decideSkill(in.Skill, in.Args)
	case r.Tool == "AskUserQuestion": // allowing it would take an answer
		return p.job.File(ctx, agent.Questions(in.Questions))
	case p.job.Plan && !slices.Contains(strings.Split(readingTools, ","), r.Tool):
		return agent.DeniedInPlan
	case r.Tool == "Bash":
		inside := p.sandboxed && (in.Unsandboxed == nil || in.Unsandboxed == false)
		if inside && p.job.Permit == agent.PermitSandbox {
			return ""
		}
		action := agent.Command(in.Command, inside)
		if p.sandboxed && !inside && p.job.Permit == agent.PermitAsk {
			action.Command = false // a standing permission may have been meant for the sandbox
		}
		return p.job.Decide(ctx, action)
	case r.Tool == "SandboxNetworkAccess":
		return p.job.Decide(ctx, agent.Network(in.Host))
	case filepath.IsAbs(path) && p.job.Permit != agent.PermitAll && p.reach.Hides(path):
		return agent.DeniedHidden
	case reads && p.reach.Reads(path), edits && p.trusted && p.job.Permit == agent.PermitSandbox && p.reach.Writes(path):
		return ""
	default:
		return p.job.Decide(ctx, api.Permission{Tool: r.Tool, Action: string(r.Input)})
	}
}
