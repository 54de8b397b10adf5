// Package claude drives Claude Code over its two-way stream-json protocol.
//
// Claude Code acts on what it finds in a prompt: a leading slash runs a command
// and @path reads a file. So every prompt here is a constant, and a task's text
// reaches the model only as the result of the get_brief tool.
package claude

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/uuid"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

// Program is the name of Claude Code on PATH.
const Program = "claude"

// Runtime is the Claude Code installed at Path.
type Runtime struct{ Path string }

// Run implements agent.Runtime. It carries on the task's conversation, or
// starts one if there is none or Claude Code no longer has it.
func (r Runtime) Run(ctx context.Context, job agent.Job) (string, error) {
	rules := permissionsFor(ctx, job)
	setup, err := writeSetup(job, rules)
	defer setup.remove()
	if err != nil {
		return "", fmt.Errorf("the worker couldn't write Claude Code's settings: %w", err)
	}

	record := filepath.Join(job.StateDir, "claude-conversation")
	saved, _ := os.ReadFile(record) // without it there is nothing to resume
	if id, err := uuid.ParseBytes(saved); err == nil {
		output, err := r.converse(ctx, job, rules, append(setup.args(), "--resume", id.String(), "--allow-account-switch"))
		if !errors.Is(err, errNotResumed) {
			return output, err
		}
		job.Log("The earlier conversation can't be resumed, so a new one starts from the brief.")
	}
	id := uuid.NewString()
	if err := os.WriteFile(record, []byte(id), 0o600); err != nil {
		return "", fmt.Errorf("the worker couldn't record the conversation: %w", err)
	}
	return r.converse(ctx, job, rules, append(setup.args(), "--session-id", id))
}

func (r Runtime) converse(ctx context.Context, job agent.Job, rules permissions, args []string) (string, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	talk := newConversation(job, rules, abort)
	err := job.Tree.Run(ctx, process.Program{
		Path: r.Path,
		Args: slices.Concat([]string{
			"--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json",
			"--replay-user-messages", "--permission-prompt-tool", "stdio",
		}, rules.args(), args),
		Dir:    job.Checkout.Dir,
		Env:    slices.Concat(defaultEnv(), job.Env),
		Feed:   talk.feed,
		Stdout: process.NewLines(maxEvent, talk.hear),
		Stderr: process.NewLines(api.MaxLogLine+1, talk.hearComplaint),
	})
	return talk.outcome(err)
}

func defaultEnv() []string {
	return []string{
		"DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
		// A session ends with its turn, so the model must not count on being woken later.
		"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1",
		// Its memory would carry one task's text into others, outside the permit.
		"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
	}
}
