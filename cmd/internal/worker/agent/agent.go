// Package agent is the contract between the worker and its runtimes, the
// programs that it drives.
package agent

import (
	"context"

	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

// Runtime runs one kind of agent.
type Runtime interface {
	// Run returns when the agent and all that it started have ended, with the
	// agent's last words. An error's text is shown as the cause of the failure,
	// so it says what to do. Ending ctx ends the agent.
	Run(ctx context.Context, job Job) (string, error)
}

// Permit is the most that agents may do unasked on this machine.
type Permit string

// The permits, narrowest first.
const (
	PermitAsk     Permit = "ask"     // Intray's tools, and reads in the checkout
	PermitSandbox Permit = "sandbox" // also edits there, and commands inside the runtime's sandbox
	PermitAll     Permit = "all"     // anything that the worker's user can do
)

// Job is one session, as a runtime sees it.
type Job struct {
	Item   string      // the task's id
	Brief  string      // untrusted text
	Server *api.Client // holds the session's token

	Checkout checkout.Checkout
	// StateDir is the runtime's own, outside the checkout. It is kept for the
	// task's later sessions in that checkout.
	StateDir string
	Env      []string
	Permit   Permit
	Hidden   []string // paths that a sandbox must hide, apart from the checkout

	Tree *process.Tree
	// Log adds text, of any size and bytes, to the session's log.
	Log func(text string)
	// Answered gets a signal when a person answers mid-session. A runtime may
	// ignore it: answers that the agent doesn't fetch start a follow-up.
	Answered <-chan struct{}
}
