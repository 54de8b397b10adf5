package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"github.com/intray/intray/server/api"
)

// Project is the commands of projects.
type Project struct {
	Ls  projectList `cmd:"" help:"List the projects in rank order."`
	Add projectAdd  `cmd:"" help:"Make a project, ranked last."`
	Set projectSet  `cmd:"" default:"withargs" aliases:"show" help:"Print a project, after any changes. The word can be left out."`
}

// projectFlags is a project's settings. Each that is given replaces its setting, and an empty one clears it.
type projectFlags struct {
	Slug         string  `arg:"" help:"The project's slug."`
	Repo         *string `help:"A git remote, or an absolute path." placeholder:"URL"`
	Base         *string `help:"The branch that tasks start from." placeholder:"BRANCH"`
	Instructions *string `help:"Added to every brief; - reads standard input." placeholder:"TEXT"`
	runtimeFlags
	Permit     *string `help:"The most that agents may do unasked: ask, sandbox or all." placeholder:"LEVEL"`
	Autonomous *bool   `help:"Start the tasks that its own sessions file without a yes." negatable:""`
	Setup      *string `help:"A shell command for every new or restored checkout." placeholder:"COMMAND"`
	Check      *string `help:"A shell command that must pass before a merge lands." placeholder:"COMMAND"`
	Preview    *string `help:"A shell command that serves the work on the port in PORT." placeholder:"COMMAND"`
	Copy       *string `help:"Ignored files that workers copy into each checkout." placeholder:"FILE,..."`
	Land       *string `help:"merge or pull_request." placeholder:"HOW"`
	common
}

func (f *projectFlags) patch() (api.ProjectPatch, error) {
	patch := api.ProjectPatch{
		Repo: f.Repo, Base: f.Base, Instructions: f.Instructions, Runtime: f.Runtime, Model: f.Model, Effort: f.Effort, Labels: replacement(f.Label),
		Permit: f.Permit, Autonomous: f.Autonomous, Setup: f.Setup, Check: f.Check, Preview: f.Preview, Land: f.Land,
	}
	if f.Copy != nil {
		patch.Copy = replacement(strings.Split(*f.Copy, ","))
	}
	return patch, readFlags(f.Instructions)
}

type projectAdd struct{ projectFlags }

func (c *projectAdd) Run(ctx context.Context, client *api.Client) error {
	patch, err := c.patch()
	if err != nil {
		return err
	}
	project := api.Project{Slug: c.Slug}
	if err := overlay(&project, patch); err != nil {
		return err
	}
	return c.project(client.CreateProject(ctx, project))
}

// overlay sets the fields of a thing that a patch of it sets.
func overlay(thing, patch any) error {
	encoded, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, thing)
}

type projectSet struct {
	projectFlags
	Rank    *int  `help:"Move it to this place, from 1." placeholder:"N"`
	Archive *bool `help:"Take no new items." negatable:""`
}

func (c *projectSet) Run(ctx context.Context, client *api.Client) error {
	patch, err := c.patch()
	if err != nil {
		return err
	}
	if patch.Rank, patch.Archived = c.Rank, c.Archive; patch == (api.ProjectPatch{}) {
		return c.project(findProject(ctx, client, c.Slug))
	}
	return c.project(client.PatchProject(ctx, c.Slug, patch))
}

func findProject(ctx context.Context, client *api.Client, slug string) (api.Project, error) {
	projects, err := client.Projects(ctx)
	if err != nil {
		return api.Project{}, err
	}
	return only(projects, "project", slug, func(p api.Project) bool { return p.Slug == slug })
}

func (o Output) project(p api.Project, err error) error {
	return o.report(p, err, func(w io.Writer) {
		writeFields(w, "repo", p.Repo, "base", p.Base, "runtime", p.Runtime, "model", p.Model, "effort", p.Effort,
			"labels", strings.Join(p.Labels, ","), "permit", p.Permit, "autonomous", when(p.Autonomous, "yes"), "archived", when(p.Archived, "yes"),
			"setup", p.Setup, "check", p.Check, "preview", p.Preview, "copy", strings.Join(p.Copy, ","), "land", cmp.Or(p.Land, api.LandMerge),
			"instructions", p.Instructions)
	})
}

type projectList struct{ common }

func (c *projectList) Run(ctx context.Context, client *api.Client) error {
	projects, err := client.Projects(ctx)
	return c.report(api.Projects{Projects: projects}, err, func(w io.Writer) {
		var rank int
		table(w, projects, "projects", "SLUG RANK STATE REPO", func(p api.Project) []string {
			rank++
			return []string{p.Slug, strconv.Itoa(rank), cmp.Or(when(p.Archived, "archived"), "active"), p.Repo}
		})
	})
}
