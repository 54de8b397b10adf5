// Package forge keeps pull requests on GitHub and GitLab. It calls their APIs
// through gh and glab, which hold the owner's logins. All text goes as JSON on
// standard input, so none can become a flag.
package forge

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

// What a report holds at most.
const (
	maxEntries = 100
	maxComment = 8 << 10
)

// maxText keeps a description within GitHub's limit, however many lines are quoted.
const maxText = 20_000

// Forge is one repository's pull requests.
type Forge interface {
	// Find gives the branch's open pull request. Its number is 0 if there is none.
	Find(ctx context.Context, branch string) (api.PullRequest, error)
	// Put updates a pull request, or with the number 0, opens one.
	Put(ctx context.Context, number int, draft Draft) (api.PullRequest, error)
	Read(ctx context.Context, number int) (api.PullReport, error)
	// Merge has it merged as soon as the repository's rules allow, if commit is its head.
	Merge(ctx context.Context, number int, commit string) error
	// Hold takes that back.
	Hold(ctx context.Context, number int) error
}

// Draft is what a pull request says. Its title and text are untrusted.
type Draft struct{ Branch, Base, Title, Text, Item string }

// title fits both forges.
func (d Draft) title() string { return fmt.Sprintf("%.250s", d.Title) }

// body quotes the text, since GitLab would obey a line such as /merge.
func (d Draft) body() string {
	quote := strings.NewReplacer("\r\n", "\n> ", "\r", "\n> ", "\n", "\n> ")
	return "> " + quote.Replace(api.Clip(d.Text, maxText)) + "\n\nIntray-Item: " + d.Item
}

var repoPath = regexp.MustCompile(`^[\w.-]+(/[\w.-]+)+$`)

// For gives the forge of a repository. A login goes only to github.com,
// gitlab.com and the hosts that the owner has named with their programs.
func For(host, path string, programs map[string]string, env []string) (Forge, error) {
	name := cmp.Or(programs[host], map[string]string{"github.com": "gh", "gitlab.com": "glab"}[host])
	c := client{name: name, path: agent.Find(name, env), host: host, env: env}
	switch {
	case host == "" || !repoPath.MatchString(path):
		return nil, fmt.Errorf("the repository %q is on no forge. Set the project to merge directly", path)
	case name == "":
		return nil, fmt.Errorf("the worker doesn't know what runs on %s. Start it with --forge %[1]s=gh or --forge %[1]s=glab", host)
	case c.path == "":
		return nil, fmt.Errorf("pull requests on %s need %s. Install it on the worker, and run `%[2]s auth login`", host, name)
	case name == "glab":
		return gitLab{c, path}, nil
	default:
		return gitHub{c, path}, nil
	}
}

// Validate checks the owner's programs, by host.
func Validate(programs map[string]string) error {
	for host, name := range programs {
		if name != "gh" && name != "glab" || host != strings.ToLower(host) || strings.ContainsAny(host, ":/") {
			return fmt.Errorf("write --forge like git.example.com=gh or git.example.com=glab, not %q", host+"="+name)
		}
	}
	return nil
}

// Logins lists the directories in which gh and glab keep their tokens.
func Logins(env []string) []string {
	home := agent.Getenv(env, "HOME")
	config := cmp.Or(agent.Getenv(env, "XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	return []string{
		cmp.Or(agent.Getenv(env, "GH_CONFIG_DIR"), filepath.Join(config, "gh")),
		cmp.Or(agent.Getenv(env, "GLAB_CONFIG_DIR"), filepath.Join(config, "glab-cli")),
		filepath.Join(home, "Library", "Application Support", "glab-cli"),
	}
}

// HoldUnless turns auto-merge off, unless commit is the head.
func HoldUnless(ctx context.Context, forge Forge, number int, commit string) error {
	state, err := forge.Read(ctx, number)
	if err != nil || !state.AutoMerge || state.Head == commit {
		return err
	}
	return forge.Hold(ctx, number)
}

// addComment adds the latest so far, unless it says nothing.
func addComment(to *api.PullReport, comment api.PullComment) {
	if comment.Text = api.Clip(strings.TrimSpace(comment.Text), maxComment); comment.Text != "" {
		to.Comments = append(to.Comments[max(0, len(to.Comments)+1-maxEntries):], comment)
	}
}
