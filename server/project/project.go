// Package project keeps a workspace's projects: its ranked areas of work.
package project

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/db/projectdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/stream"
)

// Service is the project feature.
type Service struct {
	Pool   *pgxpool.Pool
	Ledger *ledger.Ledger
	Hub    *stream.Hub
}

// List gives the projects in rank order.
func (s *Service) List(ctx context.Context, who auth.Principal) (api.Projects, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Projects{}, err
	}
	rows, err := projectdb.New(s.Pool).ProjectList(ctx, who.WorkspaceID)
	if err != nil {
		return api.Projects{}, fmt.Errorf("list the projects: %w", err)
	}
	projects := make([]api.Project, len(rows))
	for i, row := range rows {
		projects[i] = api.Project(row)
	}
	return api.Projects{Projects: projects}, nil
}

// Setups gives the projects in rank order, with only what decides which workers can take their tasks.
func Setups(ctx context.Context, conn fleetdb.DBTX, workspaceID string) ([]api.Project, error) {
	rows, err := fleetdb.New(conn).ProjectSetups(ctx, workspaceID)
	if err != nil {
		return nil, fmt.Errorf("read what the projects need: %w", err)
	}
	projects := make([]api.Project, len(rows))
	for i, row := range rows {
		projects[i] = api.Project{
			Slug: row.Slug, Repo: row.Repo, Base: row.Base, Runtime: row.Runtime, Labels: row.Labels,
			Archived: row.Archived, Setup: row.Setup, Check: row.Check, Preview: row.Preview,
		}
	}
	return projects, nil
}

// Get reads one project, or refuses with 404.
func Get(ctx context.Context, conn projectdb.DBTX, workspaceID, slug string) (api.Project, error) {
	if !auth.IsSlug(slug) {
		return api.Project{}, api.NotFound("project", slug)
	}
	row, err := projectdb.New(conn).ProjectGet(ctx, workspaceID, slug)
	if db.Missing(err) {
		return api.Project{}, api.NotFound("project", slug)
	}
	if err != nil {
		return api.Project{}, fmt.Errorf("read a project: %w", err)
	}
	return api.Project(row), nil
}

// Require refuses a command that names a project which the workspace lacks or has archived.
func Require(ctx context.Context, b *ledger.Batch, slug string) error {
	if slug == "" {
		return nil
	}
	known, err := flags(ctx, b)
	switch project, ok := known[slug]; {
	case err != nil:
		return err
	case !ok:
		return api.Invalid("This workspace has no project %.64q. Add it first, or leave project out.", slug)
	case project.Archived:
		return api.Invalid("The project %s is archived. Restore it, or choose another.", slug)
	}
	return nil
}

// LoadAutonomy tells the rules which projects are autonomous.
func LoadAutonomy(ctx context.Context, b *ledger.Batch) error {
	known, err := flags(ctx, b)
	for slug, project := range known {
		b.Autonomous[slug] = project.Autonomous && !project.Archived
	}
	return err
}

func flags(ctx context.Context, b *ledger.Batch) (map[string]projectdb.ProjectFlagsRow, error) {
	return ledger.Memo(b, "project flags", func() (map[string]projectdb.ProjectFlagsRow, error) {
		rows, err := projectdb.New(b.DB).ProjectFlags(ctx, b.WorkspaceID)
		if err != nil {
			return nil, fmt.Errorf("list the projects: %w", err)
		}
		known := make(map[string]projectdb.ProjectFlagsRow, len(rows))
		for _, row := range rows {
			known[row.Slug] = row
		}
		return known, nil
	})
}
