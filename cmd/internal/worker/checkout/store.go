// Package checkout gives each task a directory of its own: a git worktree on
// its own branch, or a plain directory where there is no repository.
package checkout

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/intray/intray/cmd/internal/worker/secret"
	"github.com/intray/intray/cmd/internal/worker/turns"
	"github.com/intray/intray/server/api"
)

// plainName stands for the repository of tasks that have none.
const plainName = "plain"

// Checkout is where a task's agent works. A plain directory has only Dir.
type Checkout struct {
	Dir          string
	Branch       string
	GitDir       string // the repository that it shares with other tasks
	Instructions string // the base commit's AGENTS.md and CLAUDE.md; untrusted

	// Secrets, which the caller may set, are kept out of checkpoints.
	Secrets *secret.Mask
}

// Store keeps a bare cache of each repository in Dir/repos, and the tasks'
// directories in Dir/checkouts. It is safe for concurrent use by one process.
type Store struct {
	Dir    string
	Scope  string // stores with the same Dir and different scopes share no repository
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
	var checkout Checkout
	err := s.withCache(ctx, project, func(repo *cache) (err error) {
		checkout, err = s.place(repo, task).prepare(ctx, project)
		return err
	})
	return checkout, err
}

// Reach says why a repository can't be fetched, if it can't.
func (s *Store) Reach(ctx context.Context, address string) error {
	if address == "" {
		return nil
	}
	remote, err := s.Policy.admit(address)
	if err != nil {
		return err
	}
	repo := &cache{remote: remote, env: s.Env}
	call := gitCall{dir: "/", env: repo.gitEnv(), remote: remote, options: []string{"--config-env=remote." + upstream + ".url=INTRAY_REMOTE"}}
	if _, err := call.run(ctx, "ls-remote", upstream, "HEAD"); err != nil {
		return repo.unreachable(err)
	}
	return nil
}

// withCache calls use with the project's cache open and locked.
func (s *Store) withCache(ctx context.Context, project *api.Project, use func(*cache) error) (err error) {
	name, from := plainName, remote{}
	if s.Scope != "" {
		name += fmt.Sprintf(".%.6x", sha256.Sum256([]byte(s.Scope)))
	}
	if project != nil && project.Repo != "" {
		if from, err = s.Policy.admit(project.Repo); err != nil {
			return err
		}
		name = from.dirName(s.Scope)
	}
	done, err := s.repos.Take(ctx, name)
	if err != nil {
		return err
	}
	defer done()

	repo := s.cache(name, from)
	if _, opened := s.opened.Load(name); !opened || !exists(repo.dir) {
		if err := repo.open(ctx); err != nil {
			return err
		}
		s.opened.Store(name, true)
	}
	return use(repo)
}

func (s *Store) cache(name string, from remote) *cache {
	return &cache{dir: filepath.Join(s.Dir, "repos", name+".git"), remote: from, env: s.Env}
}

func (s *Store) place(repo *cache, task string) place {
	name := strings.TrimSuffix(filepath.Base(repo.dir), ".git")
	return place{cache: repo, task: task, work: filepath.Join(s.Dir, "checkouts", name, task)}
}
