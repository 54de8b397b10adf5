package worker

import (
	"context"
	"fmt"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/server/api"
)

// howToResolve follows a list of conflicts.
const howToResolve = "Edit those files until no conflict markers are left. That ends the merge, with no git command. Then run the tests, and offer the merge again."

func (s *session) shell(store *checkout.Store, dir checkout.Checkout) shell {
	return shell{worker: s.worker, project: s.claim.Project, store: store, dir: dir, tree: s.tree, port: s.port, log: s.entry.Log}
}

// furnish makes the job's checkout one that builds, on a fresh base if the task needs that.
func (s *session) furnish(ctx context.Context, job *agent.Job) error {
	project := s.claim.Project
	if project == nil {
		return nil
	}
	tell := func(news string) {
		s.entry.Log(news)
		job.Brief += "\n\n" + news
		job.Checkout.Instructions += "# The state of this checkout\n\n" + news + "\n\n"
	}
	afterMerge, task := s.claim.CatchUp, s.claim.Item
	if project.Repo != "" && (afterMerge || task.Pull != nil || task.Merged != "") {
		conflicts, err := s.checkouts.CatchUp(ctx, TaskName(task.ID), project, task.Pull)
		if err != nil {
			return s.blameReach(ctx, err)
		}
		if s.saved.commit = unsent; len(conflicts) > 0 { // its diff has another base
			tell(fmt.Sprintf("The latest commits have been merged into this checkout, with conflicts in %.2000q. %s", strings.Join(conflicts, ", "), howToResolve))
		}
	}

	sh := s.shell(s.checkouts, job.Checkout)
	if err := sh.copyFiles(ctx); err != nil {
		return failStep(api.StepSetup, sentence(err), sentence(err))
	}
	if job.Checkout.IsSetUp(project.Setup) && !afterMerge {
		return nil
	}
	switch err := sh.timed(ctx, "set-up", project.Setup); {
	case err == nil:
		return job.Checkout.MarkSetUp(project.Setup)
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case afterMerge: // which may be what the agent is here to mend
		tell(report(err))
		return job.Checkout.MarkSetUp("")
	default:
		return failStep(api.StepSetup, sentence(err), report(err))
	}
}
