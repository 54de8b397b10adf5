package codex

import (
	"context"
	"maps"
	"path/filepath"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

const profileName = "intray"

// permissions is a job's permit as it works out on this machine.
type permissions struct {
	job       agent.Job
	reach     agent.Reach
	sandboxed bool
	network   *network
}

func (r Runtime) permissionsFor(ctx context.Context, job agent.Job) (permissions, error) {
	reach, err := job.Reach()
	// The sandbox starts Codex itself, which its installer puts in a login directory.
	if program, err := filepath.EvalSymlinks(r.Path); err == nil && reach.Hides(program) {
		reach.Readable = append(reach.Readable, filepath.Dir(program))
	}
	sandboxed := job.Sandboxed(func() error { return trySandbox(ctx, r.Path, job.Env) })
	if job.Plan && !sandboxed {
		job.Permit = agent.PermitAsk // only a person can tell that a command just reads
	}
	return permissions{job: job, reach: reach, sandboxed: sandboxed, network: &network{verdicts: map[string]string{}}}, err
}

// policy says when Codex prompts.
func (p permissions) policy() string {
	switch {
	case p.job.Permit == agent.PermitAll && !p.job.Plan:
		return "never"
	case p.job.Permit == agent.PermitAsk || !p.sandboxed:
		return "untrusted" // for every command and edit
	case p.job.Plan:
		return "never" // what the sandbox blocks just fails
	default:
		return "on-request" // to leave the sandbox
	}
}

func (p permissions) apply(settings, config agent.Object) {
	settings["approvalPolicy"] = p.policy()
	if p.sandboxed {
		settings["permissions"] = profileName
		config["permissions"] = agent.Object{profileName: profile(p.reach, p.network.verdicts)}
		config["features.network_proxy"] = true
	} else {
		settings["sandbox"] = "danger-full-access"
	}
	if p.job.Permit != agent.PermitAll { // these act with no prompt
		config["web_search"] = "disabled"
		config["features.image_generation"] = false
		config["features.view_image"] = p.policy() != "untrusted"
	}
}

// env gives the variables that only commands get.
func (p permissions) env() map[string]string {
	env := map[string]string{}
	if p.sandboxed {
		env["TMPDIR"] = p.reach.Scratch
		maps.Copy(env, p.reach.Variables())
	}
	return env
}

func (p permissions) advice() string {
	if !p.sandboxed {
		return ""
	}
	return "Your commands run in a sandbox. Leaving it waits for a person's approval, so do that only when the task needs it. " + hostAdvice +
		"Git's own files are read-only there, so whatever the brief says, don't stage or commit, and don't ask to: " +
		"leave your edits in the working tree, where the worker saves them. Put temporary files in $TMPDIR, and use rm without -f, which needs approval too."
}
