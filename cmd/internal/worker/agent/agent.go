// Package agent is the contract between the worker and its runtimes, the
// programs that it drives, and holds what the runtimes have in common.
package agent

import (
	"context"
	"time"

	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

// Runtime runs one kind of agent.
type Runtime interface {
	// Run returns when the agent and all that it started have ended, with the
	// agent's last words. An error's text is shown as the cause of the failure,
	// so it says what to do; a *Refusal is the provider's doing, not the task's.
	// Ending ctx ends the agent.
	Run(ctx context.Context, job Job) (string, error)
	// Can declares what the runtime can do. The version is left to the caller.
	Can() api.Runtime
}

// Permit is the most that agents may do unasked on this machine.
type Permit string

// The permits, narrowest first.
const (
	PermitAsk     Permit = "ask"     // Intray's tools, and reads in the checkout
	PermitSandbox Permit = "sandbox" // also edits there, and commands inside the runtime's sandbox
	PermitAll     Permit = "all"     // anything that the worker's user can do
)

// Job is one session, as a runtime sees it. Its functions are all required, and
// may be called from any goroutine until Run returns.
type Job struct {
	Item   string      // the task's id
	Brief  string      // untrusted text
	Server *api.Client // holds the session's token

	Model  string // empty for the runtime's own
	Effort string // likewise
	Plan   bool   // the agent only reads, whatever the permit
	// Account is the directory of the login to use. If it is empty, the runtime
	// uses whatever Env leads it to, such as an API key.
	Account string

	Checkout checkout.Checkout
	// StateDir is the runtime's own, outside the checkout. It is kept for the
	// task's later sessions in that checkout, under whichever account.
	StateDir string
	// Attachments is a directory that the agent may read, and Artifacts one that
	// it may also write. Both exist, outside the checkout and StateDir.
	Attachments, Artifacts string

	// SkillDir holds the folders of the Skills, for the agent to read, and lasts
	// as long as the session. It is empty if there are none.
	SkillDir   string
	Skills     []Skill
	Connectors []Connector
	Secrets    map[string]string // for the environment of the agent's commands

	Env    []string
	Permit Permit
	// TrustedCommit is the commit whose skills, hooks and MCP servers the machine's
	// owner trusts. If it is empty, a repository's own settings are not loaded.
	TrustedCommit string
	// Hidden is what a sandbox must hide, apart from the agent's own directories:
	// the worker's data and tokens, and every login directory of every CLI.
	Hidden []string

	Tree *process.Tree
	// Answered gets a signal when a person answers mid-session. A runtime may
	// ignore it: answers that the agent doesn't fetch start a follow-up.
	Answered <-chan struct{}
	// Ask blocks until a person has decided on an action that the permit doesn't
	// cover, or ctx ends. Anything but an allow denies. Several may wait at once.
	Ask func(ctx context.Context, action api.Permission) (api.Decision, error)

	// Log adds text, of any size and bytes, to the session's log. Like the
	// functions below it must not block for long.
	Log func(text string)
	// Alive is called whenever the agent shows a sign of life.
	Alive func()
	// Used gives this session's usage so far, without that of earlier sessions.
	Used func(api.Usage)
	// Quota gives the account's fullest quota, whenever the provider reports it.
	Quota func(Quota)
	// TurnEnded is called when the agent has ended a turn. Another may follow.
	TurnEnded func()
}

// Quota is how much of an account's allowance is spent.
type Quota struct {
	Used   float64   // from 0 to 1
	Resets time.Time // zero if unknown
}
