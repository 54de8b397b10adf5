package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/cmd/internal/worker/forge"
	"github.com/intray/intray/server/api"
)

// prepare makes the task's directories, with its latest work in them, and describes the job.
func (s *session) prepare(ctx context.Context) (agent.Job, error) {
	task, project := s.claim.Item, cmp.Or(s.claim.Project, &api.Project{})
	job := agent.Job{
		Item: task.ID, Brief: s.claim.Brief, Server: s.asAgent,
		Model: cmp.Or(task.Model, project.Model), Effort: cmp.Or(task.Effort, project.Effort), Plan: task.Plan,
		Env: append(s.commandEnv(s.port), s.signature(s.claim.Author).Env()...), Permit: narrowed(s.Permit, project.Permit), Tree: s.tree,
		Ask: s.ask, Log: s.log, Alive: s.pulse.beat, Quota: s.measure,
		Used: func(usage api.Usage) { s.usage.Store(&usage) },
	}
	if s.account != nil {
		job.Account = s.account.Dir()
	}
	for _, path := range slices.Concat([]string{s.dir.root}, s.Hide, s.accounts.Homes(), forge.Logins(s.Env)) {
		job.Hidden = append(job.Hidden, resolve(path))
	}

	var err error
	if job.Checkout, err = s.checkOut(ctx); err != nil {
		return job, s.blameReach(ctx, err)
	}
	job.Checkout.Secrets = s.mask
	dir := job.Checkout.Dir
	job.StateDir, job.Attachments, job.Artifacts = s.dir.beside(dir, "state"), s.dir.beside(dir, "attachments"), s.dir.beside(dir, "artifacts")
	if err := errors.Join(
		job.Checkout.MarkUsed(s.claim.Epoch), job.Checkout.Sign(s.signature(s.claim.Author), task.Title), os.RemoveAll(job.Attachments),
		os.MkdirAll(job.StateDir, 0o700), os.MkdirAll(job.Attachments, 0o700), os.MkdirAll(job.Artifacts, 0o700),
	); err != nil {
		return job, fmt.Errorf("make the task's directories: %w", err)
	}
	if job.Checkout.Branch != "" {
		s.entry.Log(fmt.Sprintf("Working on the branch %s in %s.", job.Checkout.Branch, dir))
	}
	if err := s.furnish(ctx, &job); err != nil {
		return job, err
	}
	if s.trusts(project.Repo) {
		job.TrustedCommit = job.Checkout.Fetched()
	}
	return job, nil
}

func (s *session) signature(author *api.Author) checkout.Signature {
	author = cmp.Or(author, &api.Author{})
	return checkout.Signature{Name: author.Name, Email: author.Email, Item: TaskName(s.claim.Item.ID)}
}

// log takes the agent's own lines.
func (s *session) log(text string) {
	text = s.mask.Log(s.redact(text))
	s.pulse.hear(text)
	s.entry.Log(text)
}
