package account

import (
	"fmt"
	"slices"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

// Rules is what the owner says about accounts. An account is named by its
// email, its id or any of its directories.
type Rules struct {
	First    []Home              // used in this order, before those that are found
	Exclude  []string            // never used
	Projects map[string][]string // the only projects that an account serves: SLUG or WORKSPACE/SLUG
	Reserve  map[string]int      // the percentage of its quota that is left to the owner
}

// Home is a directory that holds a login of a runtime's, or should.
type Home struct{ Runtime, Dir string }

// Validate says what is wrong with the rules, given the CLIs that have accounts.
func (r Rules) Validate(clis []agent.CLI) error {
	var runtimes []string
	for _, cli := range clis {
		runtimes = append(runtimes, cli.Name)
	}
	for _, home := range r.First {
		if !slices.Contains(runtimes, home.Runtime) || home.Dir == "" {
			return fmt.Errorf("each --account must be RUNTIME=DIR, where RUNTIME is %s", strings.Join(runtimes, " or "))
		}
	}
	for name, projects := range r.Projects {
		if len(projects) == 0 {
			return fmt.Errorf("--limit-account %s names no project: name some, or use --exclude-account", name)
		}
	}
	for name, percent := range r.Reserve {
		if percent < 1 || percent > 99 {
			return fmt.Errorf("--reserve-account %s needs a percentage from 1 to 99", name)
		}
	}
	return nil
}

// apply gives an account the strictest of the rules that name it.
func (r Rules) apply(a *Account) {
	a.Excluded = slices.ContainsFunc(r.Exclude, a.isNamed)
	for name, projects := range r.Projects {
		if a.isNamed(name) {
			a.limits = append(a.limits, projects)
		}
	}
	for name, percent := range r.Reserve {
		if a.isNamed(name) {
			a.reserve = max(a.reserve, float64(percent)/100)
		}
	}
}

func (a *Account) isNamed(name string) bool {
	return name == a.ID || a.Email != "" && strings.EqualFold(name, a.Email) || slices.ContainsFunc(a.Dirs, func(dir string) bool { return sameDir(dir, name) })
}

// projects gives the slugs that the account serves in a workspace, if it is limited.
func (a *Account) projects(workspace string) (slugs []string, limited bool) {
	for i, limit := range a.limits {
		var allowed []string
		for _, project := range limit {
			if slug := strings.TrimPrefix(project, workspace+"/"); !strings.Contains(slug, "/") && (i == 0 || slices.Contains(slugs, slug)) {
				allowed = append(allowed, slug)
			}
		}
		slugs = allowed
	}
	slices.Sort(slugs)
	return slugs, len(a.limits) > 0
}
