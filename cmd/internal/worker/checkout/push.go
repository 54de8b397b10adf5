package checkout

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

// ErrBehind means that a branch has commits which a push would drop.
var ErrBehind = errors.New("the branch has moved on in the repository")

// RefusedError is a repository's own refusal of a push, as for a protected branch.
type RefusedError struct {
	Words      string
	CheckedOut bool // the branch is in somebody's working tree
}

func (e *RefusedError) Error() string { return e.Words }

// Push moves a branch of the repository forward to a commit, never with force.
func (s *Store) Push(ctx context.Context, project *api.Project, commit, branch string) error {
	return s.withCache(ctx, project, func(repo *cache) error {
		args := []string{"push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"}
		if repo.remote.scheme == schemeFile {
			args = append(args, "--receive-pack="+repo.localReceiver())
		}
		report := &process.Head{Limit: maxGitError}
		_, err := repo.call().writing(report).run(ctx, append(args, upstream, commit+":refs/heads/"+branch)...)
		if err == nil {
			return nil
		}
		if strings.Contains(report.String(), "[rejected]") {
			return ErrBehind
		}
		if _, reason, refused := strings.Cut(report.String(), "[remote rejected]"); refused {
			reason, _, _ = strings.Cut(reason, "\n")
			return &RefusedError{Words: err.Error() + reason, CheckedOut: strings.Contains(reason, "currently checked out")}
		}
		return fmt.Errorf("the worker couldn't push to %s. Check that git can push to it on the worker without a prompt (%w)", repo.remote.public, err)
	})
}

// localReceiver is the far end of a push on this machine. Whatever a person's own
// repository is set to do, it keeps its working tree and runs no hook. The hooks
// of a bare one are a server's rules, and so they stand.
func (c *cache) localReceiver() string {
	command := "git -c receive.denyCurrentBranch=refuse -c receive.autogc=false"
	if exists(filepath.Join(c.remote.path, ".git")) || filepath.Base(c.remote.path) == ".git" {
		command += " -c core.hooksPath=/dev/null"
	}
	return command + " receive-pack"
}
