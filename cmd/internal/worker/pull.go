package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/cmd/internal/worker/forge"
	"github.com/intray/intray/server/api"
)

// maxAsks is how often a forge is asked to merge. Just after a push, it may not yet know whether it can.
const maxAsks = 4

func (s *session) usesPulls() bool {
	return s.claim.Project != nil && s.claim.Project.Repo != "" && s.claim.Project.Land == api.LandPullRequest
}

func (c Config) forge(repo string) (forge.Forge, error) {
	host, path, err := c.repoPolicy().Locate(repo)
	if err != nil {
		return nil, err
	}
	return forge.For(host, path, c.Forges, c.Env)
}

// settle commits the turn's work for its pull request, and reports whether it could.
func (s *session) settle(ctx context.Context) bool {
	err := s.checkouts.Settle(ctx, TaskName(s.claim.Item.ID), s.claim.Project, s.claim.Item.Pull)
	if err != nil {
		s.note("The worker couldn't commit the work for a pull request.", err)
	}
	return err == nil
}

// proposeTurn puts a turn's checkpoint in the task's pull request, or says why it couldn't.
func (s *session) proposeTurn(ctx context.Context, finish *api.Finish) (warning string) {
	pull := s.claim.Item.Pull
	if open := pull != nil && pull.State == api.PullOpen; !s.saved.changes || s.saved.same && !open {
		return ""
	}
	result := finish.Output
	if task, err := s.asAgent.Get(ctx, s.claim.Item.ID); err == nil && task.Result != s.claim.Item.Result {
		result = task.Result
	}
	switch _, err := s.propose(ctx, s.checkouts, s.saved.commit, result); {
	case errors.Is(err, checkout.ErrBehind):
		return "The pull request lacks this work, since somebody else has pushed to it. Reply, and the agent takes their commits in."
	case err != nil:
		return "The worker couldn't open or update the pull request. " + sentence(err)
	}
	finish.Pull = s.pull
	return ""
}

// propose makes a commit the head of the task's pull request, which it opens if there is none.
func (s *session) propose(ctx context.Context, from *checkout.Store, commit, result string) (forge.Forge, error) {
	project, task := s.claim.Project, s.claim.Item
	host, err := s.forge(project.Repo)
	if err != nil {
		return nil, err
	}
	draft := forge.Draft{Branch: checkout.Branch(TaskName(task.ID)), Title: task.Title, Text: result, Item: task.ID}
	if draft.Base, err = from.BaseBranch(ctx, project); err != nil {
		return nil, err
	}
	return host, s.underLease(ctx, func(ctx context.Context) error {
		pull, err := host.Find(ctx, draft.Branch)
		if err == nil && pull.Number != 0 {
			err = forge.HoldUnless(ctx, host, pull.Number, commit) // a yes to an earlier commit must not land this one
		}
		if err == nil {
			err = from.Push(ctx, project, commit, draft.Branch)
		}
		if err == nil {
			pull, err = host.Put(ctx, pull.Number, draft)
		}
		if err == nil {
			pull.Commit, s.pull = commit, &pull
			s.note(fmt.Sprintf("The pull request %s holds %.12s.", pull.URL, commit), nil)
		}
		return err
	})
}

// mergedByForge reports whether the task's pull request has landed the claim's commit.
func (s *session) mergedByForge(ctx context.Context) bool {
	host, err := s.forge(s.claim.Project.Repo)
	pull := cmp.Or(s.pull, s.claim.Item.Pull)
	if err != nil || pull == nil {
		return false
	}
	state, err := host.Read(ctx, pull.Number)
	if err != nil || state.State != api.PullMerged || state.Head != s.claim.Merge.Commit {
		return false
	}
	s.landed, s.pull = state.Landed, &api.PullRequest{URL: pull.URL, Number: pull.Number, Commit: state.Head}
	return true
}

// mergeByForge asks the forge to land the claim's commit, and no other, once its own rules allow.
func (s *session) mergeByForge(ctx context.Context) error {
	commit := s.claim.Merge.Commit
	host, err := s.propose(ctx, s.staging, commit, s.claim.Item.Result)
	if errors.Is(err, checkout.ErrBehind) {
		const cause = "The pull request has commits that were not reviewed."
		return failStep(api.StepMerge, cause, cause+" The worker merges them into the checkout before the agent's turn. Look them over, and offer the merge again.")
	}
	if err != nil {
		return stop("The worker couldn't open or update the pull request. " + sentence(err))
	}
	for asks := 1; ; asks++ {
		err := s.underLease(ctx, func(ctx context.Context) error { return host.Merge(ctx, s.pull.Number, commit) })
		if s.mergedByForge(ctx) || err == nil {
			return nil
		}
		if asks == maxAsks || !sleep(ctx, s.LookEvery/2) {
			return stop(fmt.Sprintf("The forge won't merge %s. Allow auto-merge in the repository's settings, or merge it there. %s", s.pull.URL, sentence(err)))
		}
	}
}
