package project

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

const (
	maxRepo = 2000 // bytes
	maxBase = 250  // bytes
)

var (
	// scpRemote is git's short form of an ssh remote, such as git@example.com:team/app.git.
	scpRemote = regexp.MustCompile(`^([\w.][\w.-]*@)?[\w][\w.-]*:[^:]`)
	// badBranch follows git-check-ref-format.
	badBranch = regexp.MustCompile(`^[-/]|[/.]$|^@$|\.\.|//|@\{|(^|/)\.|\.lock($|/)|[\x00-\x20\x7f~^:?*\[\\]`)
)

// check tidies and checks, in place, the settings that are given.
func check(in api.ProjectPatch) error {
	return cmp.Or(checkRepo(in.Repo), checkBase(in.Base), checkRuntime(in.Runtime), item.CheckText("instructions", in.Instructions))
}

// checkRepo refuses what no worker would clone. Each worker has rules of its own besides.
func checkRepo(repo *string) error {
	if repo == nil {
		return nil
	}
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
	if _, hasPassword := remote.User.Password(); hasPassword {
		return api.Invalid("The repository's URL holds a password, which every member and agent could read. Leave it out: workers use their owner's git credentials.")
	}
	return nil
}

func checkBase(base *string) error {
	if base == nil {
		return nil
	}
	*base = strings.TrimSpace(api.Clean(*base))
	if len(*base) > maxBase || badBranch.MatchString(*base) {
		return api.Invalid("%.80q is not a branch's name. Give one such as main, or none for the repository's default.", *base)
	}
	return nil
}

func checkRuntime(runtime *string) error {
	if runtime == nil || *runtime == "" {
		return nil
	}
	return item.CheckRuntime(runtime)
}
