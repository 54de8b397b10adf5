package worker

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/server/api"
)

const (
	// reachPatience bounds the check of one repository.
	reachPatience = 30 * time.Second
	// reachRetry is how many looks pass before an unreachable repository is tried again.
	reachRetry = 6
)

// reach is what the worker knows of the projects' repositories. One that could be
// reached is not checked again until a session fails to.
type reach struct {
	mu     sync.Mutex
	wanted []api.Repository
	causes map[api.Repository]string // empty for one that was reached
}

func (r *reach) want(repos []api.Repository) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wanted = repos
	maps.DeleteFunc(r.causes, func(repo api.Repository, _ string) bool { return !slices.Contains(repos, repo) })
}

func (r *reach) repos() []api.Repository {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.wanted
}

// due lists the repositories that have not been checked and, if asked, the unreachable.
func (r *reach) due(retry bool) []api.Repository {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.wanted), func(repo api.Repository) bool {
		cause, checked := r.causes[repo]
		return checked && (cause == "" || !retry)
	})
}

func (r *reach) record(repo api.Repository, cause string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.causes == nil {
		r.causes = map[api.Repository]string{}
	}
	r.causes[repo] = cause
}

func (r *reach) unreachable() []api.Unreachable {
	r.mu.Lock()
	defer r.mu.Unlock()
	var list []api.Unreachable
	for repo, cause := range r.causes {
		if cause != "" {
			list = append(list, api.Unreachable{Project: repo.Project, Repo: repo.Repo, Cause: cause})
		}
	}
	slices.SortFunc(list, func(a, b api.Unreachable) int { return strings.Compare(a.Project, b.Project) })
	return list
}

// whyUnreachable gives "" for a repository that git can fetch.
func whyUnreachable(ctx context.Context, store *checkout.Store, repo api.Repository) string {
	ctx, cancel := context.WithTimeout(ctx, reachPatience)
	defer cancel()
	if err := store.Reach(ctx, repo.Repo); err != nil {
		return sentence(err)
	}
	return ""
}

// blameReach turns the failure to make a checkout into a release, if the
// repository is out of this worker's reach: another worker may do better.
func (s *session) blameReach(ctx context.Context, failure error) error {
	project := s.claim.Project
	if project == nil || ctx.Err() != nil {
		return failure
	}
	repo := api.Repository{Project: project.Slug, Repo: project.Repo, Base: project.Base, Commands: project.Commands()}
	cause := whyUnreachable(ctx, s.checkouts, repo)
	if cause == "" || ctx.Err() != nil {
		return failure
	}
	s.reach.record(repo, cause)
	s.reportNow(ctx)
	return release(cause)
}
