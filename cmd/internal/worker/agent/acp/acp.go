// Package acp drives any agent that speaks the Agent Client Protocol.
package acp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"mvdan.cc/sh/v3/shell"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/rpc"
	"github.com/intray/intray/server/api"
)

const (
	title = "The ACP agent"

	authRequired = -32000
)

// Runtime is the agent that Path runs with Args.
type Runtime struct {
	Path string
	Args []string
}

// Parse reads a command line, with a shell's quoting, and finds its program: by
// an absolute path, or on the PATH in env.
func Parse(line string, env []string) (Runtime, error) {
	words, err := shell.Fields(line, func(name string) string { return agent.Getenv(env, name) })
	if err != nil || len(words) == 0 {
		return Runtime{}, fmt.Errorf("%q is not a plain command line: pass one such as --acp 'gemini --acp'", line)
	}
	dir, name := filepath.Split(words[0])
	if dir != "" {
		env = []string{"PATH=" + dir}
	}
	path := agent.Find(name, env)
	if path == "" {
		return Runtime{}, fmt.Errorf("the ACP agent %s is not on PATH: install it, or give --acp its absolute path", words[0])
	}
	return Runtime{Path: path, Args: words[1:]}, nil
}

// Can implements agent.Runtime. The protocol has no way to hold an agent to reading.
func (Runtime) Can() api.Runtime {
	return api.Runtime{Name: api.RuntimeACP, Steering: true, Approvals: true, Resume: true}
}

// checkSettings refuses a checkout with settings that well-known agents would load
// and run, since the protocol has no way to switch them off.
func checkSettings(ctx context.Context, job agent.Job) error {
	for _, name := range []string{".gemini/settings.json", ".qwen/settings.json", ".opencode", "opencode.json", "opencode.jsonc"} {
		if _, err := os.Lstat(filepath.Join(job.Checkout.Dir, name)); err == nil && !job.Trusts(ctx, name) {
			return fmt.Errorf("an ACP agent could run what the checkout's %s names, which the worker's owner hasn't trusted. Give the task another runtime", name)
		}
	}
	return nil
}

// Run implements agent.Runtime. It carries on the task's conversation if the agent can.
func (r Runtime) Run(ctx context.Context, job agent.Job) (string, error) {
	if job.Plan {
		return "", errors.New("an ACP agent can't be held to reading. Give the task another runtime, or switch off its plan")
	}
	if err := checkSettings(ctx, job); err != nil {
		return "", err
	}
	reach, err := job.Reach()
	if err != nil {
		return "", err
	}
	link := job.Start(ctx, agent.Program{Title: title, Path: r.Path, Args: r.Args, Env: job.Environment()})
	defer link.Close()
	talk := &conversation{job: job, reach: reach, record: job.Conversation(api.RuntimeACP), calls: map[string]call{}}
	talk.peer = rpc.NewPeer(link, talk.hear)

	resumed, err := talk.open()
	if err == nil {
		err = talk.run(job.Opening(resumed, ""))
	}
	if refusal, ok := errors.AsType[*rpc.Error](err); ok {
		failure := agent.Failure{Words: refusal.Error(), Status: refusal.Code} // some give the provider's status as the code
		if refusal.Code == authRequired {
			failure.Reason = agent.SignedOut
		}
		err = failure.Explain(title, fmt.Sprintf("Run `%s` as the worker's user and sign in, or pass its key with --pass-env.", agent.Quote(r.Path)))
	}
	return talk.lastWords, err
}
