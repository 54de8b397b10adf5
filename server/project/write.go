package project

import (
	"cmp"
	"context"
	"fmt"
	"reflect"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/db/projectdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/stream"
)

// maxProjects bounds what every list and claim walks.
const maxProjects = 500

// Create adds a project, ranked last. Any member may add a bare one; its
// settings decide what runs on people's machines, so they take an admin.
func (s *Service) Create(ctx context.Context, who auth.Principal, in api.Project) (api.Project, error) {
	if err := cmp.Or(access.Check(who, access.Decide), check(&in)); err != nil {
		return api.Project{}, err
	}
	if err := access.Check(who, access.Manage); err != nil && !reflect.DeepEqual(in, api.Project{Slug: in.Slug}) {
		return api.Project{}, err
	}
	return s.create(ctx, who, in)
}

func (s *Service) create(ctx context.Context, who auth.Principal, in api.Project) (api.Project, error) {
	var known map[string]projectdb.ProjectFlagsRow
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Project]{
		Size: len(in.Instructions),
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			known, err = flags(ctx, b)
			return err
		},
		Decide: func(b *ledger.Batch) (api.Project, error) {
			if _, taken := known[in.Slug]; taken {
				return in, api.Conflict("There is a project named %s already. Choose another name, or change that one.", in.Slug)
			}
			if len(known) >= maxProjects {
				return in, api.Invalid("This workspace has %d projects, which is the limit.", maxProjects)
			}
			known[in.Slug] = projectdb.ProjectFlagsRow{}
			store(b, who, "project.create", in)
			return in, nil
		},
	})
}

// Patch changes a project. Any member may rank one, and the rest takes an
// admin. Sessions that are claimed afterwards get the new settings.
func (s *Service) Patch(ctx context.Context, who auth.Principal, slug string, in api.ProjectPatch) (api.Project, error) {
	onlyRanks, ability := in == api.ProjectPatch{Rank: in.Rank}, access.Manage
	if onlyRanks {
		ability = access.Decide
	}
	if err := access.Check(who, ability); err != nil {
		return api.Project{}, err
	}
	var current *api.Project // shared with the batch's other patches
	changed, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Project]{
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			current, err = ledger.Memo(b, "project "+slug, func() (*api.Project, error) {
				read, err := Get(ctx, b.DB, b.WorkspaceID, slug)
				return &read, err
			})
			return err
		},
		Decide: func(b *ledger.Batch) (api.Project, error) {
			changed := patched(*current, in)
			if err := check(&changed); err != nil {
				return changed, err
			}
			if *current = changed; !onlyRanks {
				store(b, who, "project.update", changed)
				b.Effect(func(ctx context.Context) error { // the change may have mended its set-up
					return fleetdb.New(b.DB).HoldDeleteSetups(ctx, b.WorkspaceID, slug)
				})
			}
			if in.Rank != nil {
				b.Effect(func(ctx context.Context) error {
					return projectdb.New(b.DB).ProjectMove(ctx, slug, b.WorkspaceID, min(max(*in.Rank, 1), maxProjects))
				})
			}
			return changed, nil
		},
	})
	if err != nil {
		return api.Project{}, err
	}
	return changed, s.Hub.Wake(ctx, who.WorkspaceID, stream.TopicQueue)
}

func patched(p api.Project, in api.ProjectPatch) api.Project {
	return api.Project{
		Slug: p.Slug, Repo: *cmp.Or(in.Repo, &p.Repo), Base: *cmp.Or(in.Base, &p.Base),
		Runtime: *cmp.Or(in.Runtime, &p.Runtime), Instructions: *cmp.Or(in.Instructions, &p.Instructions),
		Model: *cmp.Or(in.Model, &p.Model), Effort: *cmp.Or(in.Effort, &p.Effort),
		Permit: *cmp.Or(in.Permit, &p.Permit), Labels: *cmp.Or(in.Labels, &p.Labels),
		Autonomous: *cmp.Or(in.Autonomous, &p.Autonomous), Archived: *cmp.Or(in.Archived, &p.Archived),
		Setup: *cmp.Or(in.Setup, &p.Setup), Check: *cmp.Or(in.Check, &p.Check), Preview: *cmp.Or(in.Preview, &p.Preview),
		Copy: *cmp.Or(in.Copy, &p.Copy), Land: *cmp.Or(in.Land, &p.Land),
	}
}

func store(b *ledger.Batch, who auth.Principal, action string, p api.Project) {
	detail := fmt.Sprintf("%s: repository %q, runtime %q, permit %q, autonomous %t, archived %t", p.Slug, p.Repo, p.Runtime, p.Permit, p.Autonomous, p.Archived)
	if digest := p.Commands().Digest(p.Repo); digest != "" {
		detail += ", commands " + digest // not their text, which redaction couldn't reach here
	}
	b.Effect(func(ctx context.Context) error {
		return cmp.Or(projectdb.New(b.DB).ProjectStore(ctx, projectdb.ProjectStoreParams{
			WorkspaceID: b.WorkspaceID, Slug: p.Slug, Repo: p.Repo, Base: p.Base, Runtime: p.Runtime, Instructions: p.Instructions,
			Model: p.Model, Effort: p.Effort, Permit: p.Permit, Labels: p.Labels, Autonomous: p.Autonomous, Archived: p.Archived,
			Setup: p.Setup, Check: p.Check, Preview: p.Preview, Copy: p.Copy, Land: p.Land,
		}), audit.Record(ctx, b.DB, who, action, detail), fleetdb.New(b.DB).FleetAdvance(ctx, b.WorkspaceID))
	})
}
