package remote

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/server/api"
)

type workspace struct {
	Use   workspaceUse   `cmd:"" help:"Make a workspace that I have signed in to the default."`
	Ls    workspaceList  `cmd:"" help:"List my workspaces."`
	Add   workspaceAdd   `cmd:"" help:"Make a workspace that I own."`
	Set   workspaceSet   `cmd:"" help:"Rename, archive or restore this workspace."`
	Purge workspacePurge `cmd:"" help:"Delete an archived workspace, for good."`
}

type oneWorkspace struct {
	Slug string `arg:"" help:"Its name in URLs."`
	common
}

type workspaceUse struct{ oneWorkspace }

func (c *workspaceUse) Run() error {
	dir, logins, err := savedLogins(c.Data)
	if err != nil {
		return err
	}
	login := logins.Find(strings.TrimRight(c.URL, "/"), c.Slug)
	if local, _ := c.localServer(); login.Token == "" && (c.URL != "" || local.Token == "" || local.Workspace != c.Slug) {
		return fmt.Errorf("this terminal is not signed in to %q: run intray login --workspace %[1]s", c.Slug)
	}
	return c.done(datadir.SaveLogins(dir, logins.With(login)))
}

type workspaceList struct{ common }

func (c *workspaceList) Run(ctx context.Context, client *api.Client) error {
	all, err := client.Workspaces(ctx)
	return c.report(all, err, func(w io.Writer) {
		table(w, all.Workspaces, "workspaces", "SLUG ROLE STATE NAME", func(s api.Workspace) []string {
			return []string{s.Slug, s.Role, cmp.Or(when(s.Archived, "archived"), when(s.Slug == client.Workspace, "current")), s.Name}
		})
	})
}

type workspaceAdd struct {
	oneWorkspace
	Name string `help:"What to call it. Defaults to the slug." placeholder:"NAME"`
}

func (c *workspaceAdd) Run(ctx context.Context, client *api.Client) error {
	made, err := client.CreateWorkspace(ctx, api.NewWorkspace{Slug: c.Slug, Name: c.Name})
	return c.report(made, err, func(w io.Writer) {
		fmt.Fprintf(w, "Made %s. To work in it: intray login --workspace %[1]s\n", made.Slug)
	})
}

type workspaceSet struct {
	Name    *string `help:"A new name." placeholder:"NAME"`
	Archive *bool   `help:"Let it only be read, and give its workers no work." negatable:""`
	common
}

func (c *workspaceSet) Run(ctx context.Context, client *api.Client) error {
	return c.quiet(client.PatchWorkspace(ctx, api.WorkspacePatch{Name: c.Name, Archived: c.Archive}))
}

type workspacePurge struct{ oneWorkspace }

// Run takes the workspace from the argument alone, so that no default is ever deleted.
func (c *workspacePurge) Run(ctx context.Context) error {
	if c.Workspace = c.Slug; c.Slug == "" {
		return exit(ExitUsage, "name the workspace to delete")
	}
	client, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	return c.done(client.PurgeWorkspace(ctx))
}
