// Package codex drives Codex through `codex app-server`.
package codex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/rpc"
	"github.com/intray/intray/server/api"
)

// Runtime is the Codex installed at Path.
type Runtime struct{ Path string }

// Can implements agent.Runtime.
func (Runtime) Can() api.Runtime {
	return api.Runtime{
		Name: api.RuntimeCodex, Efforts: []string{"low", "medium", "high", "xhigh"},
		Steering: true, Approvals: true, Plan: true, Resume: true,
	}
}

// Run implements agent.Runtime. It carries on the task's thread, or starts one
// if there is none or Codex no longer has it.
func (r Runtime) Run(ctx context.Context, job agent.Job) (string, error) {
	rules, err := r.permissionsFor(ctx, job)
	if err != nil {
		return "", err
	}
	record, err := CLI().Conversation(job, func(id string) string { return "sessions/*/*/*/rollout-*-" + id + ".jsonl" })
	if err != nil {
		return "", err
	}
	talk := &conversation{job: job, rules: rules, record: record, edits: map[string]patch{}, totals: map[string]int64{}}
	err = talk.session(ctx, r.Path, "", "")
	for err == nil && len(rules.network.blocked) > 0 && !job.Plan {
		denials := rules.network.settle(ctx, job)
		err = talk.session(ctx, r.Path, hostsDecided, denials)
	}
	return talk.lastWords, explain(job, err)
}

// session runs Codex once. An empty prompt stands for the opening.
func (c *conversation) session(ctx context.Context, path, prompt, denial string) error {
	env := append(CLI().Environment(c.job), "NO_COLOR=1") // its stderr goes in the log
	key := cmp.Or(agent.Getenv(env, "CODEX_API_KEY"), agent.Getenv(env, "OPENAI_API_KEY"))
	trusted := c.job.Trusts(ctx, home)
	c.peer = rpc.NewPeer(c.job.Start(ctx, agent.Program{Title: title, Path: path, Args: serverArgs(key != "", trusted), Env: env}), c.hear)
	defer c.peer.Close()
	settings, err := c.greet(key, trusted)
	if err != nil {
		return err
	}
	resumed, err := c.open(settings)
	if err != nil {
		return err
	}
	if prompt == "" || !resumed {
		prompt = c.job.Opening(resumed, c.rules.advice())
	}
	return c.run(prompt, denial)
}

// greet signs in with the key, if there is one, and gives the thread's settings.
func (c *conversation) greet(key string, trusted bool) (agent.Object, error) {
	hello := agent.Object{"clientInfo": agent.Object{"name": "intray", "version": "1"}, "capabilities": agent.Object{"experimentalApi": true}}
	if err := c.peer.Call("initialize", hello, nil); err != nil {
		return nil, err
	}
	c.peer.Notify("initialized")
	if key != "" {
		if err := c.peer.Call("account/login/start", agent.Object{"type": "apiKey", "apiKey": key}, nil); err != nil {
			return nil, err
		}
	}
	if c.job.SkillDir != "" {
		if err := c.peer.Call("skills/extraRoots/set", agent.Object{"extraRoots": []string{c.job.SkillDir}}, nil); err != nil {
			return nil, err
		}
	}
	var owner struct{ Config ownerConfig }
	if err := c.peer.Call("config/read", agent.Object{}, &owner); err != nil {
		return nil, err
	}
	if !trusted {
		return threadSettings(c.job, c.rules, owner.Config, repository{}), nil
	}
	own, err := c.readRepository()
	return threadSettings(c.job, c.rules, owner.Config, own), err
}

// open resumes the thread or starts one, and reports which.
func (c *conversation) open(settings agent.Object) (resumed bool, err error) {
	if c.record.ID != "" {
		resume := agent.Object{"threadId": c.record.ID, "excludeTurns": true}
		maps.Copy(resume, settings)
		err := c.peer.Call("thread/resume", resume, nil)
		if _, refused := errors.AsType[*rpc.Error](err); !refused || lacksTools(err) {
			return true, err
		}
		c.job.Log(agent.NotResumed)
	}
	var started struct{ Thread struct{ ID string } }
	if err := c.peer.Call("thread/start", settings, &started); err != nil {
		return false, err
	}
	return false, c.record.Begin(started.Thread.ID)
}

func lacksTools(err error) bool { return strings.Contains(err.Error(), "required MCP server") }

// explain puts a remedy to a call that Codex refused.
func explain(job agent.Job, err error) error {
	refusal, ok := errors.AsType[*rpc.Error](err)
	switch {
	case !ok:
		return err
	case lacksTools(err):
		return agent.NoTools(title)
	default:
		return CLI().Explain(job, agent.Failure{Words: fmt.Sprintf("%v. Check its config.toml, and that its version is near %s", refusal, CLI().Tested)})
	}
}
