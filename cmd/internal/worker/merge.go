package worker

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/server/api"
)

// maxRounds is how often a merge starts over because its base has moved.
const maxRounds = 5

// merge lands the claim's commit, or has the forge do so.
func (s *session) merge(ctx context.Context) error {
	if s.claim.Project == nil || s.claim.Project.Repo == "" {
		return stop("The task's project no longer has a repository to merge into.")
	}
	if s.usesPulls() && s.mergedByForge(ctx) {
		return nil
	}
	landing := &checkout.Landing{Store: s.staging, Project: s.claim.Project, Task: TaskName(s.claim.Item.ID), Commit: s.claim.Merge.Commit}
	var tried checkout.Merge
	var refusal error
	for round := 0; ; round++ {
		// A push that seemed to fail may have landed, or have lost a race.
		merge, landed, err := landing.Landed(ctx)
		switch {
		case err != nil:
			return s.blameReach(ctx, err)
		case landed:
			s.landed = merge.Tip
			s.note(fmt.Sprintf("%s already holds the commit %.12s.", merge.Branch, landing.Commit), nil)
			return nil
		case round == 0:
			err = s.withBundle(ctx, s.getCheckpoint, func(bundle io.Reader) error { return landing.Receive(ctx, bundle) })
		case merge.Tip == tried.Tip:
			return s.explainRefusal(ctx, tried, refusal)
		case round == maxRounds:
			return fmt.Errorf("%s moved %d times while the merge was being checked. Try again when it is quieter", merge.Branch, maxRounds)
		}
		if err == nil {
			tried, err = s.tryOut(ctx, landing, merge)
		}
		switch {
		case errors.Is(err, checkout.ErrUnusable):
			return failStep(api.StepMerge, "The reviewed commit can't be merged.", sentence(err)+" Offer the merge again.")
		case err != nil:
			return err
		case s.usesPulls():
			return s.mergeByForge(ctx)
		}
		if refusal = s.push(ctx, s.staging, tried.Result, tried.Branch); refusal == nil {
			s.landed = tried.Result
			s.note(fmt.Sprintf("Pushed %.12s to %s.", tried.Result, tried.Branch), nil)
			return nil
		}
	}
}

// tryOut works out the merged result, and runs the project's check on it.
func (s *session) tryOut(ctx context.Context, landing *checkout.Landing, merge checkout.Merge) (checkout.Merge, error) {
	const caughtUp = "The worker merges the latest base branch into the checkout before the agent's turn. "
	project := s.claim.Project
	merge, err := landing.Combine(ctx, merge, s.signature(&s.claim.Merge.By), "Merge: "+s.claim.Item.Title)
	_, conflicts := errors.AsType[*checkout.ConflictError](err)
	switch {
	case conflicts:
		return merge, failStep(api.StepMerge, sentence(err), sentence(err)+" "+caughtUp+howToResolve)
	case errors.Is(err, checkout.ErrMisleading):
		return merge, failStep(api.StepMerge, sentence(err), sentence(err)+" "+caughtUp+"Look over the diff, and offer the merge again.")
	case err != nil || project.Check == "":
		return merge, err
	}

	staged, err := landing.Stage(ctx, merge)
	if err != nil {
		return merge, err
	}
	defer s.staging.Clear(staged) //nolint:errcheck // the next start clears what is left
	sh := s.shell(s.staging, staged)
	if err := sh.copyFiles(ctx); err != nil {
		return merge, stop(sentence(err))
	}
	if err := sh.timed(ctx, "set-up", project.Setup); err != nil {
		return merge, failStep(api.StepSetup, sentence(err), caughtUp+report(err))
	}
	if err := sh.timed(ctx, "check", project.Check); err != nil {
		return merge, failStep(api.StepCheck, sentence(err), caughtUp+report(err))
	}
	return merge, nil
}

// explainRefusal ends a merge whose push failed although the base stood still.
func (s *session) explainRefusal(ctx context.Context, merge checkout.Merge, failure error) error {
	refusal, refused := errors.AsType[*checkout.RefusedError](failure)
	switch {
	case !refused:
		return failure
	case !refusal.CheckedOut:
		return stop(fmt.Sprintf("The repository refused the push to %s, which may be protected. Set the project to open pull requests, or let the worker's user push to it, and merge again. It said: %s", merge.Branch, refusal.Words))
	}
	side := fmt.Sprintf("%s-%.7s", checkout.Branch(TaskName(s.claim.Item.ID)), merge.Result)
	if err := s.push(ctx, s.staging, merge.Result, side); err != nil {
		return err
	}
	return stop(fmt.Sprintf("%s is checked out in the repository, whose files Intray never touches. The work is ready on a branch there: run `git merge %s`, or switch to another branch, and then merge again.", merge.Branch, side))
}
