// Package claude drives Claude Code over its two-way stream-json protocol.
package claude

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

// Runtime is the Claude Code installed at Path.
type Runtime struct{ Path string }

// Can implements agent.Runtime.
func (Runtime) Can() api.Runtime {
	return api.Runtime{
		Name: api.RuntimeClaude, Models: []string{"fable", "opus", "sonnet", "haiku"}, Efforts: []string{"low", "medium", "high", "xhigh", "max"},
		Steering: true, Approvals: true, Plan: true, Resume: true,
	}
}

// Run implements agent.Runtime. It carries on the task's conversation, or
// starts one if there is none or Claude Code no longer has it.
func (r Runtime) Run(ctx context.Context, job agent.Job) (string, error) {
	rules, err := permissionsFor(ctx, job)
	if err != nil {
		return "", err
	}
	setup, err := writeSetup(job, rules)
	if err != nil {
		return "", err
	}
	record, err := CLI().Conversation(job, func(id string) string { return "projects/*/" + id + ".jsonl" })
	if err != nil {
		return "", err
	}
	converse := func(resumed bool, args ...string) (string, error) {
		link := job.Start(ctx, r.program(job, rules, slices.Concat(setup, args)))
		defer link.Close()
		talk := &conversation{job: job, rules: rules, link: link, meter: newMeter(job, record)}
		return talk.run(job.Opening(resumed, rules.advice()))
	}

	if record.ID != "" {
		output, err := converse(true, "--resume="+record.ID, "--allow-account-switch")
		if !errors.Is(err, errNotResumed) {
			return output, err
		}
		job.Log(agent.NotResumed)
	}
	if err := record.Begin(uuid.NewString()); err != nil {
		return "", err
	}
	return converse(false, "--session-id", record.ID)
}

func (r Runtime) program(job agent.Job, rules permissions, args []string) agent.Program {
	args = slices.Concat([]string{
		"--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json",
		"--replay-user-messages", "--include-partial-messages", "--permission-prompt-tool", "stdio",
	}, rules.args(), args)
	// As one argument each, so that a value can't pass for a flag.
	if job.Model != "" {
		args = append(args, "--model="+job.Model)
	}
	if job.Effort != "" {
		args = append(args, "--effort="+job.Effort)
	}
	return agent.Program{Title: title, Path: r.Path, Args: args, Env: slices.Concat(defaultEnv(), CLI().Environment(job), rules.env())}
}

func defaultEnv() []string {
	return []string{
		"DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
		// A session ends with its turn, so the model must not count on being woken later.
		"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1",
		// Its memory would carry one task's text into others, outside the permit.
		"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
		// By itself it tries even a refused login for minutes, while another may be free.
		"CLAUDE_CODE_MAX_RETRIES=5",
	}
}
