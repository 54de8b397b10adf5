package project

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

const (
	maxRepo = 2000 // bytes
	maxBase = 250  // bytes

	tokenLength = 20 // a user name this long in an http URL is taken for a token
)

var (
	// scpRemote is git's short form of an ssh remote, such as git@example.com:team/app.git.
	scpRemote = regexp.MustCompile(`^([\w.][\w.-]*@)?[\w][\w.-]*:[^:]`)
	// badBranch follows git-check-ref-format.
	badBranch = regexp.MustCompile(`^[-/]|[/.]$|^@$|\.\.|//|@\{|(^|/)\.|\.lock($|/)|[\x00-\x20\x7f~^:?*\[\\]`)
)

// check tidies and checks a project in place.
func check(p *api.Project) error {
	if !auth.IsSlug(p.Slug) {
		return api.Invalid("%.80q can't name a project. Use %s.", p.Slug, auth.SlugRule)
	}
	if !slices.Contains([]string{"", "ask", "sandbox", "all"}, p.Permit) {
		return api.Invalid("A project's permit is ask, sandbox or all, or empty for each worker's own.")
	}
	return cmp.Or(
		checkRepo(&p.Repo), checkBase(&p.Base), item.CheckRuntime(new(cmp.Or(p.Runtime, api.RuntimeAuto))),
		item.CheckText("instructions", &p.Instructions), item.CheckSetup(&p.Model, &p.Effort, &p.Labels), checkLanding(p),
	)
}

// checkRepo refuses what no worker would clone. Each worker has rules of its own besides.
func checkRepo(repo *string) error {
	*repo = strings.TrimSpace(api.Clean(*repo))
	if len(*repo) > maxRepo || strings.ContainsFunc(*repo, unicode.IsControl) {
		return api.Invalid("The repository must be one line of at most %d bytes.", maxRepo)
	}
	if *repo == "" || strings.HasPrefix(*repo, "/") || !strings.Contains(*repo, "://") && scpRemote.MatchString(*repo) {
		return nil
	}
	remote, err := url.Parse(*repo)
	if err != nil || !slices.Contains([]string{"https", "http", "ssh", "git", "file"}, remote.Scheme) {
		return api.Invalid("The repository must be an https or ssh remote, such as git@example.com:team/app.git, or a path that starts with /.")
	}
	_, hasPassword := remote.User.Password()
	if hasPassword || strings.HasPrefix(remote.Scheme, "http") && len(remote.User.Username()) >= tokenLength {
		return api.Invalid("The repository's URL holds a password, which every member and agent could read. Leave it out: workers use their owner's git credentials.")
	}
	return nil
}

func checkBase(base *string) error {
	*base = strings.TrimSpace(api.Clean(*base))
	if len(*base) > maxBase || badBranch.MatchString(*base) {
		return api.Invalid("%.80q is not a branch's name. Give one such as main, or none for the repository's default.", *base)
	}
	return nil
}
