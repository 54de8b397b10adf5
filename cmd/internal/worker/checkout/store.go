// Package checkout gives each task a directory of its own: a git worktree on
// its own branch, or a plain directory where there is no repository.
package checkout

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/intray/intray/cmd/internal/worker/turns"
	"github.com/intray/intray/server/api"
)

// Checkout is where a task's agent works. A plain directory has only Dir.
type Checkout struct {
	Dir          string
	Branch       string
	GitDir       string // the repository that it shares with other tasks
	Instructions string // the base commit's AGENTS.md and CLAUDE.md; untrusted
}

// Store keeps a bare cache of each repository in Dir/repos, and the tasks'
// directories in Dir/checkouts. It is safe for concurrent use by one process.
type Store struct {
	Dir    string
	Policy Policy
	Env    []string // git's environment, with the owner's credentials

	repos  turns.Keyed
	opened sync.Map // the caches that this process has opened
}

// Prepare gives the task's checkout: as its last session left it, or new from
// the freshly fetched base. If the project has moved to another repository, the
// task gets a new checkout and the old one stays. The task must be a name that
// is safe in paths and branches. The project may be nil.
func (s *Store) Prepare(ctx context.Context, task string, project *api.Project) (Checkout, error) {
	if project == nil || project.Repo == "" {
		dir := filepath.Join(s.Dir, "checkouts", "plain", task)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return Checkout{}, fmt.Errorf("make the task's directory: %w", err)
		}
		return Checkout{Dir: dir}, nil
	}
	remote, err := s.Policy.admit(project.Repo)
	if err != nil {
		return Checkout{}, err
	}
	name := remote.dirName()
	done, err := s.repos.Take(ctx, name)
	if err != nil {
		return Checkout{}, err
	}
	defer done()

	repo := &cache{dir: filepath.Join(s.Dir, "repos", name+".git"), remote: remote, env: s.Env}
	if _, opened := s.opened.Load(name); !opened || !exists(repo.dir) {
		if err := repo.open(ctx); err != nil {
			return Checkout{}, err
		}
		s.opened.Store(name, true)
	}
	return repo.worktree(ctx, filepath.Join(s.Dir, "checkouts", name, task), task, project.Base)
}
