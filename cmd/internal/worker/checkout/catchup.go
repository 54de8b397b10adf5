package checkout

import (
	"context"

	"github.com/intray/intray/server/api"
)

// CatchUp commits the task's work and merges the freshly fetched base into it,
// after whatever others have added to its pull request. It gives the files that
// conflict. They then hold markers, and the merge stays open: editing them is
// enough to end it, since a sandbox may not allow a commit.
func (s *Store) CatchUp(ctx context.Context, task string, project *api.Project, pull *api.PullRequest) (conflicts []string, err error) {
	err = s.withBench(ctx, task, project, func(b *bench) error {
		p := b.place
		if pull != nil && pull.State == api.PullOpen {
			// If the branch is gone, the next push makes it again.
			if _, tip, err := p.fetchBranch(ctx, p.branch()); err == nil && tip != "" && tip != pull.Commit {
				if conflicts, err = b.mergeIn(ctx, tip, "Merge the pull request's branch"); err != nil || len(conflicts) > 0 {
					return err
				}
			}
		}
		_, tip, err := p.fetchBranch(ctx, project.Base)
		if err != nil || tip == "" {
			return err
		}
		if conflicts, err = b.mergeIn(ctx, tip, "Merge the base branch"); err != nil {
			return err
		}
		return p.setBase(ctx, tip)
	})
	return conflicts, err
}

func (b *bench) mergeIn(ctx context.Context, tip, subject string) (conflicts []string, err error) {
	snap, err := b.snapshot(ctx)
	if err != nil || b.holds(ctx, snap.Commit, tip) {
		return nil, err
	}
	tree, conflicts, err := b.combine(ctx, snap.Commit, tip)
	if err != nil {
		return nil, err
	}
	snap.Head = snap.Commit
	if snap.Commit, err = b.commit(ctx, tree, subject, snap.Head, tip); err != nil {
		return nil, err
	}
	if len(conflicts) == 0 {
		snap.Head = snap.Commit
	}
	_, err = b.moveTo(ctx, snap)
	return conflicts, err
}

// Settle commits what is uncommitted, so that later work builds on it. If the
// agent has rewritten what the pull request holds, that becomes a second parent,
// and the next push needs no force.
func (s *Store) Settle(ctx context.Context, task string, project *api.Project, pull *api.PullRequest) error {
	return s.withBench(ctx, task, project, func(b *bench) error {
		snap, err := b.snapshot(ctx)
		if err != nil {
			return err
		}
		if pull != nil && isCommitID.MatchString(pull.Commit) && !b.holds(ctx, snap.Commit, pull.Commit) && b.place.download(ctx, pull.Commit) == nil {
			if snap.Commit, err = b.commit(ctx, snap.Commit+"^{tree}", "Replace the earlier commits", snap.Commit, pull.Commit); err != nil {
				return err
			}
		}
		if snap.Head != snap.Commit {
			snap.Head = snap.Commit
			_, err = b.moveTo(ctx, snap)
		}
		return err
	})
}
