package remote

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

// Project prints how a project is built and merged, after any changes.
type Project struct {
	Slug    string  `arg:"" help:"The project's slug."`
	Setup   *string `help:"A shell command for every new or restored checkout." placeholder:"COMMAND"`
	Check   *string `help:"A shell command that must pass before a merge lands." placeholder:"COMMAND"`
	Preview *string `help:"A shell command that serves the work on the port in PORT." placeholder:"COMMAND"`
	Copy    *string `help:"Ignored files that workers copy into each checkout." placeholder:"FILE,..."`
	Land    *string `help:"merge or pull_request." placeholder:"HOW"`
	Output
	Target
}

// Run needs an admin only if it changes something.
func (c *Project) Run(ctx context.Context) error {
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	patch := api.ProjectPatch{Setup: c.Setup, Check: c.Check, Preview: c.Preview, Land: c.Land}
	if c.Copy != nil {
		patch.Copy = new(append([]string{}, strings.FieldsFunc(*c.Copy, func(r rune) bool { return r == ',' })...))
	}
	if patch != (api.ProjectPatch{}) {
		if _, err := client.PatchProject(ctx, c.Slug, patch); err != nil {
			return err
		}
	}
	projects, err := client.Projects(ctx)
	i := slices.IndexFunc(projects, func(p api.Project) bool { return p.Slug == c.Slug })
	if i < 0 {
		return cmp.Or(err, error(api.NotFound("project", c.Slug)))
	}
	p := projects[i]
	return c.print(p, func(w io.Writer) {
		for _, setting := range [][2]string{
			{"repo", p.Repo},
			{"base", p.Base},
			{"setup", p.Setup},
			{"check", p.Check},
			{"preview", p.Preview},
			{"copy", strings.Join(p.Copy, ",")},
			{"land", cmp.Or(p.Land, api.LandMerge)},
		} {
			if setting[1] != "" {
				fmt.Fprintf(w, "%-8s %s\n", setting[0], strings.ReplaceAll(setting[1], "\n", "\n         "))
			}
		}
	})
}
