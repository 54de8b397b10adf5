package api

import (
	"crypto/sha256"
	"fmt"
)

// The runtimes of sessions that run no model. No worker's command can have these names.
const (
	RuntimeMerge  = "(merge)"  // lands a reviewed commit
	RuntimePerson = "(person)" // a person's own commits, on a task that they took over
)

// How a project's work reaches its base branch.
const (
	LandMerge       = "merge"
	LandPullRequest = "pull_request"
)

// Commands is the shell commands that a project has workers run, outside any sandbox.
type Commands struct {
	Setup   string `json:"setup,omitempty"`
	Check   string `json:"check,omitempty"`
	Preview string `json:"preview,omitempty"`
}

// Commands gives the project's commands.
func (p *Project) Commands() Commands { return Commands{p.Setup, p.Check, p.Preview} }

// Digest binds a machine owner's consent to exactly these commands, in this
// repository. It is empty if there is nothing to consent to.
func (c Commands) Digest(repo string) string {
	if c == (Commands{}) {
		return ""
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", repo, c.Setup, c.Check, c.Preview)))
}

// Consent is a machine owner's yes to a project's commands, or to a connector.
type Consent struct {
	Project   string `json:"project,omitempty"`
	Connector string `json:"connector,omitempty" doc:"In place of a project."`
	Digest    string `json:"digest" doc:"Of the commands that were shown. Empty takes the consent back."`
}

// Author is a person as git names them.
type Author struct {
	Name  string `json:"name"`
	Email string `json:"email"`
}

// Merge is the work of a session whose runtime is RuntimeMerge.
type Merge struct {
	Commit string `json:"commit" doc:"The reviewed commit of the task's checkpoint. Nothing else may land."`
	By     Author `json:"by" doc:"Who picked the merge."`
}

// Step is a part of a session that is not the agent's.
type Step string

// The steps.
const (
	StepSetup Step = "setup"
	StepMerge Step = "merge" // a conflict, or anything else in the work that keeps it from landing
	StepCheck Step = "check"
)

// MaxOutput is how many bytes are kept of the end of a command's output.
const MaxOutput = 16 << 10

// Failure is a step that failed in a way that trying again won't mend.
type Failure struct {
	_      tolerant `additionalProperties:"true"`
	Step   Step     `json:"step" enum:"setup,merge,check"`
	Output string   `json:"output" required:"false" doc:"Plain text. Its last 16 KiB are kept."`
}

// Give hands a task back to its agent.
type Give struct {
	Text string `json:"text,omitempty" doc:"Words for the agent."`
}
