// Package project keeps a workspace's projects: its ranked areas of work.
package project

import (
	"cmp"
	"context"
	"fmt"
	"reflect"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/projectdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
)

// maxProjects bounds what every list and claim walks.
const maxProjects = 500

// Service is the project feature.
type Service struct {
	Pool   *pgxpool.Pool
	Ledger *ledger.Ledger
}

// Create adds a project, ranked last. Any member may add a bare one; its
// settings decide what runs on people's machines, so they take an admin.
func (s *Service) Create(ctx context.Context, who auth.Principal, in api.Project) (api.Project, error) {
	ability := access.Manage
	if reflect.DeepEqual(in, api.Project{Slug: in.Slug}) {
		ability = access.Decide
	}
	if err := access.Check(who, ability); err != nil {
		return api.Project{}, err
	}
	return s.create(ctx, who, in)
}

func (s *Service) create(ctx context.Context, who auth.Principal, in api.Project) (api.Project, error) {
	if !auth.IsSlug(in.Slug) {
		return api.Project{}, api.Invalid("%.80q can't name a project. Use %s.", in.Slug, auth.SlugRule)
	}
	if err := check(api.ProjectPatch{Repo: &in.Repo, Base: &in.Base, Runtime: &in.Runtime, Instructions: &in.Instructions}); err != nil {
		return api.Project{}, err
	}
	var taken map[string]bool
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Project]{
		Size: len(in.Instructions),
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			taken, err = slugs(ctx, b)
			return err
		},
		Decide: func(b *ledger.Batch) (api.Project, error) {
			if taken[in.Slug] {
				return in, api.Conflict("There is a project named %s already. Choose another name, or change that one.", in.Slug)
			}
			if len(taken) >= maxProjects {
				return in, api.Invalid("This workspace has %d projects, which is the limit.", maxProjects)
			}
			taken[in.Slug] = true
			b.Effect(func(ctx context.Context) error {
				return projectdb.New(b.DB).ProjectInsert(ctx, projectdb.ProjectInsertParams{
					WorkspaceID: b.WorkspaceID, Slug: in.Slug, Repo: in.Repo, Base: in.Base, Runtime: in.Runtime, Instructions: in.Instructions,
				})
			})
			return in, nil
		},
	})
}

// Patch changes a project's settings. Sessions that are claimed afterwards get them.
func (s *Service) Patch(ctx context.Context, who auth.Principal, slug string, in api.ProjectPatch) (api.Project, error) {
	if err := cmp.Or(access.Check(who, access.Manage), check(in)); err != nil {
		return api.Project{}, err
	}
	_, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[struct{}]{
		Decide: func(b *ledger.Batch) (struct{}, error) {
			b.Effect(func(ctx context.Context) error {
				return projectdb.New(b.DB).ProjectUpdate(ctx, projectdb.ProjectUpdateParams{
					WorkspaceID: b.WorkspaceID, Slug: slug, Repo: in.Repo, Base: in.Base, Runtime: in.Runtime, Instructions: in.Instructions,
				})
			})
			return struct{}{}, nil
		},
		Prepare: func(ctx context.Context, b *ledger.Batch) error {
			_, err := Get(ctx, b.DB, b.WorkspaceID, slug)
			return err
		},
	})
	if err != nil {
		return api.Project{}, err
	}
	return Get(ctx, s.Pool, who.WorkspaceID, slug)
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

// Require refuses a command that names a project which the workspace lacks.
func Require(ctx context.Context, b *ledger.Batch, slug string) error {
	if slug == "" {
		return nil
	}
	known, err := slugs(ctx, b)
	if err == nil && !known[slug] {
		return api.Invalid("This workspace has no project %.64q. Add it first, or leave project out.", slug)
	}
	return err
}

func slugs(ctx context.Context, b *ledger.Batch) (map[string]bool, error) {
	return ledger.Memo(b, "project slugs", func() (map[string]bool, error) {
		rows, err := projectdb.New(b.DB).ProjectSlugs(ctx, b.WorkspaceID)
		if err != nil {
			return nil, fmt.Errorf("list the projects: %w", err)
		}
		known := make(map[string]bool, len(rows))
		for _, slug := range rows {
			known[slug] = true
		}
		return known, nil
	})
}
