package project

import (
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
)

const (
	maxCommand = 4000 // bytes
	maxCopies  = 50
	maxPath    = 250 // bytes
)

// checkLanding tidies and checks how a project's work is built and landed.
func checkLanding(p *api.Project) error {
	if !slices.Contains([]string{"", api.LandMerge, api.LandPullRequest}, p.Land) {
		return api.Invalid("A project lands by merge or by pull_request.")
	}
	for _, command := range []*string{&p.Setup, &p.Check, &p.Preview} {
		*command = strings.TrimSpace(strings.ReplaceAll(api.Clean(*command), "\r\n", "\n"))
		// People consent to what they can read.
		if strings.ContainsFunc(*command, prose.Unseen) || len(*command) > maxCommand {
			return api.Invalid("A command is at most %d bytes of visible text. Put a longer one in a script in the repository.", maxCommand)
		}
	}
	if len(p.Copy) > maxCopies {
		return api.Invalid("A project copies at most %d files.", maxCopies)
	}
	for _, path := range p.Copy {
		inGit := slices.Contains(strings.Split(strings.ToLower(path), "/"), ".git")
		if !fs.ValidPath(path) || path == "." || inGit || len(path) > maxPath || strings.ContainsFunc(path, unicode.IsControl) {
			return api.Invalid("%.80q can't be copied. Give a path within the checkout, such as .env or config/local.json.", path)
		}
	}
	return nil
}
