package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/server/api"
)

const (
	workspace   = "chaos"
	runtimeName = "chaos"
	// The projects, without and with a repository.
	plainProject, gitProject = "plain", "git"

	serverCount, workerCount, peopleCount = 2, 3, 3
	anyPort                               = "127.0.0.1:0"
	slots                                 = "3"
)

// site is a whole installation, with a link that can be broken wherever two parts meet:
//
//	people, hooks and streams ── link ─┐            ┌─ server ─ link ─┐
//	                                   ├─ balancer ─┤                 ├─ PostgreSQL
//	each worker and its agents ─ link ─┘            └─ server ─ link ─┘
type site struct {
	options

	dir     string
	journal journal
	db      *pgxpool.Pool // the checker's own way in, which no link can break

	servers, workers           []*program
	databaseLinks, workerLinks []*link
	clientLink                 *link
	balancer                   *balancer
	members                    []*api.Client // the first is the owner

	undo []func()

	mu         sync.Mutex
	complaints []violation // those that only show while it runs
}

func (s *site) open(ctx context.Context) error {
	for _, step := range []func(context.Context) error{s.openDatabase, s.openBalancer, s.openServers, s.openProjects, s.openWorkers} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// close ends whatever open has started, the latest first.
func (s *site) close() {
	for _, undo := range slices.Backward(s.undo) {
		undo()
	}
}

func (s *site) complain(broken guarantee, format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.complaints = append(s.complaints, violation{broken, fmt.Sprintf(format, args...)})
}

// environment holds nothing of the user's.
func (s *site) environment(settings ...string) []string {
	return append(settings, "HOME="+s.dir, "PATH="+filepath.Join(s.dir, "bin"), "GORACE=halt_on_error=1 atexit_sleep_ms=0")
}

func (s *site) openServers(ctx context.Context) (err error) {
	if s.clientLink, err = s.openLink(ctx, "the clients' link", "tcp", anyPort, s.balancer.address); err != nil {
		return err
	}
	for i := range peopleCount {
		enrol := exec.CommandContext(ctx, s.Binary, "admin", "token", "--workspace", workspace, "--email", fmt.Sprintf("owner%d@example.com", i+1))
		enrol.Env, enrol.Stderr = s.environment("INTRAY_DATABASE_URL="+s.linkedURL(0)), os.Stderr
		token, err := enrol.Output()
		if err != nil {
			return fmt.Errorf("make a token: %w", err)
		}
		s.members = append(s.members, &api.Client{
			URL: s.clientLink.url(), Workspace: workspace, Token: strings.TrimSpace(string(token)),
			HTTP: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: openTasks}},
		})
	}
	key := rand.Text() + rand.Text()
	for i := range serverCount {
		server := &program{
			site: s, name: fmt.Sprint("server", i+1), args: []string{"serve", "--addr", anyPort, "--lease", s.Lease.String()},
			env: s.environment("INTRAY_DATABASE_URL="+s.linkedURL(i), "INTRAY_SECRET_KEY="+key),
		}
		s.servers, s.undo = append(s.servers, server), append(s.undo, server.kill)
		if err := server.start(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *site) openProjects(ctx context.Context) error {
	repo := filepath.Join(s.dir, "repo")
	for _, args := range [][]string{
		{"init", "--quiet", "--initial-branch=main", repo},
		{"-C", repo, "-c", "user.name=Owner", "-c", "user.email=owner@example.com", "commit", "--quiet", "--allow-empty", "--message=Start"},
	} {
		if err := git(ctx, s.environment(), args...); err != nil {
			return err
		}
	}
	for slug, repo := range map[string]string{plainProject: "", gitProject: repo} {
		if _, err := s.members[0].CreateProject(ctx, api.Project{Slug: slug, Repo: repo, Runtime: runtimeName}); err != nil {
			return fmt.Errorf("make a project: %w", err)
		}
	}
	return nil
}

func (s *site) openWorkers(ctx context.Context) error {
	if err := s.installPrograms(); err != nil {
		return err
	}
	s.undo = append(s.undo, s.killAgents)
	for i := range workerCount {
		name := fmt.Sprint("worker", i+1)
		token, err := s.members[0].CreateToken(ctx, api.NewToken{Kind: "worker", Name: name, Shared: true})
		if err != nil {
			return fmt.Errorf("make a worker's token: %w", err)
		}
		way, err := s.openLink(ctx, name+"'s link", "tcp", anyPort, s.balancer.address)
		if err != nil {
			return err
		}
		worker := &program{site: s, name: name, env: s.environment("INTRAY_TOKEN=" + token.Token), args: []string{
			"worker", "--url", way.url(), "--data", filepath.Join(s.dir, name), "--slots", slots, "--allow-sleep", "--min-free", "0.1",
			"--allow-repo", filepath.Join(s.dir, "repo"), "--command", runtimeName + "=" + filepath.Join(s.dir, agentName),
		}}
		s.workers, s.workerLinks, s.undo = append(s.workers, worker), append(s.workerLinks, way), append(s.undo, worker.kill)
		if err := worker.start(ctx); err != nil {
			return err
		}
	}
	return nil
}

// installPrograms gives this program its other names, and workers a PATH with git but no agent CLI.
func (s *site) installPrograms() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	git, err := exec.LookPath("git")
	if err != nil {
		return err
	}
	if err := errors.Join(os.Mkdir(filepath.Join(s.dir, "bin"), 0o700), os.Mkdir(filepath.Join(s.dir, "memory"), 0o700)); err != nil {
		return err
	}
	for name, target := range map[string]string{agentName: self, daemonName: self, "bin/git": git} {
		if err := os.Symlink(target, filepath.Join(s.dir, name)); err != nil {
			return err
		}
	}
	return nil
}

func git(ctx context.Context, env []string, args ...string) error {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Env = env
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("git %q: %w: %s", args, err, strings.Join(strings.Fields(string(output)), " "))
	}
	return nil
}
