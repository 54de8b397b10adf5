package agent

import (
	"context"
	"fmt"

	"github.com/intray/intray/server/api"
)

// What the model is told when a tool call is denied.
const (
	DeniedInPlan = "This session may only read. Put the action in your plan instead."
	DeniedHidden = "That path holds the worker's own data or credentials, which no agent may use."
	// DeniedWithNote is followed by the note.
	DeniedWithNote = "A person denied this, and wrote: "

	carryOn = "Don't retry it or work around it. Do what you can without it, and say in your result what is left."
)

// Command is the permission to run a shell command line.
func Command(line string, sandboxed bool) api.Permission {
	if sandboxed {
		return api.Permission{Tool: "Bash", Action: line, Command: true}
	}
	return api.Permission{Tool: "Bash outside the sandbox", Action: line, Command: true}
}

// Network is the permission for a sandboxed command to reach a host.
func Network(host string) api.Permission { return api.Permission{Tool: "Network", Action: host} }

// Decide settles a prompt that no narrower rule has, and may block for a person.
// It gives "" to allow the action once, and otherwise what to tell the model,
// which is untrusted.
func (j Job) Decide(ctx context.Context, action api.Permission) (denial string) {
	if j.Permit == PermitAll {
		return ""
	}
	decision, err := j.Ask(ctx, action)
	switch {
	case err != nil:
		return fmt.Sprintf("Nobody could be asked for permission (%v). %s", err, carryOn)
	case decision.Verdict == api.VerdictAllow:
		return ""
	case decision.Note != "":
		return DeniedWithNote + decision.Note
	default:
		return "A person denied this. " + carryOn
	}
}

// Sandboxed reports whether the job's commands are to run in a sandbox, which
// try tests. If it doesn't work, the log says why.
func (j Job) Sandboxed(try func() error) bool {
	if j.Permit == PermitAll && !j.Plan {
		return false
	}
	err := try()
	if err != nil {
		j.Log(fmt.Sprintf("Every command needs a person's approval, since this worker has no working sandbox: %v.", err))
	}
	return err == nil
}
