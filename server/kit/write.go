package kit

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/kitdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/roster"
)

const maxOfKind = 100

// SetGrants replaces those of an entry's lists that in has. Running sessions keep what they were given.
func (s *Service) SetGrants(ctx context.Context, who auth.Principal, kind api.KitKind, name string, in api.Grants) (api.Granted, error) {
	e := entryOf(who, kind, name)
	return s.change(ctx, who, e, "grant", in, func(pgx.Tx) error { return nil })
}

// Remove removes an entry with its grants.
func (s *Service) Remove(ctx context.Context, who auth.Principal, kind api.KitKind, name string) error {
	e := entryOf(who, kind, name)
	return s.write(ctx, who, func(tx pgx.Tx) error {
		q := kitdb.New(tx)
		_, err := e.find(ctx, q)
		switch {
		case err != nil:
		case kind == api.KitSecret:
			err = checkUnused(ctx, tx, who, name)
		case kind == api.KitConnector:
			err = q.ConsentForget(ctx, e.workspaceID, roster.Subject(api.Consent{Connector: name}))
		}
		if err != nil {
			return err
		}
		if err := q.EquipmentDelete(ctx, e.workspaceID, string(kind), name); err != nil {
			return fmt.Errorf("remove a %s: %w", kind, err)
		}
		return audit.Record(ctx, tx, who, string(kind)+".remove", name)
	})
}

// write runs an admin's change, one at a time in each workspace, and then has claims look again.
// It is outside the ledger, which would keep its reply and wait for its bytes.
func (s *Service) write(ctx context.Context, who auth.Principal, change func(pgx.Tx) error) error {
	if err := access.Check(who, access.Manage); err != nil {
		return err
	}
	err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if err := kitdb.New(tx).KitLock(ctx, who.WorkspaceID); err != nil {
			return fmt.Errorf("lock the kits: %w", err)
		}
		return change(tx)
	})
	if err != nil {
		return err
	}
	return s.Queue.Refresh(ctx, who.WorkspaceID)
}

// change runs store, sets the entry's grants, and records who now has it.
func (s *Service) change(ctx context.Context, who auth.Principal, e entry, verb string, in api.Grants, store func(pgx.Tx) error) (now api.Granted, err error) {
	err = s.write(ctx, who, func(tx pgx.Tx) error {
		if err := store(tx); err != nil {
			return err
		}
		if now, err = e.grant(ctx, kitdb.New(tx), in); err != nil {
			return err
		}
		detail := e.name
		if len(now.Agents) > 0 {
			detail += "; agents: " + strings.Join(now.Agents, ", ")
		}
		if len(now.Projects) > 0 {
			detail += "; projects: " + strings.Join(now.Projects, ", ")
		}
		return audit.Record(ctx, tx, who, string(e.kind)+"."+verb, detail)
	})
	return now, err
}

// store adds or replaces the entry. row has its files or its sealed value.
func (e entry) store(ctx context.Context, tx pgx.Tx, about any, row kitdb.EquipmentStoreParams) error {
	q := kitdb.New(tx)
	names, err := q.EquipmentNames(ctx, e.workspaceID, string(e.kind))
	if len(names) >= maxOfKind && !slices.Contains(names, e.name) {
		return api.Invalid("This workspace has %d %s, which is the limit. Remove one.", maxOfKind, e.kind.Plural())
	}
	if row.WorkspaceID, row.Kind, row.Name = e.workspaceID, string(e.kind), e.name; err == nil {
		row.About, err = json.Marshal(about)
	}
	if err == nil {
		err = q.EquipmentStore(ctx, row)
	}
	if err != nil {
		return fmt.Errorf("store a %s: %w", e.kind, err)
	}
	return nil
}

func (e entry) grant(ctx context.Context, q *kitdb.Queries, in api.Grants) (api.Granted, error) {
	was, err := e.find(ctx, q)
	if err != nil {
		return was, err
	}
	if len(in.Projects) > 0 && e.kind != api.KitSecret {
		return was, api.Invalid("A %s is granted to named agents, not to projects.", e.kind)
	}
	if err := q.GrantClear(ctx, e.workspaceID, string(e.kind), e.name); err != nil {
		return was, fmt.Errorf("clear grants: %w", err)
	}
	for _, to := range []struct {
		noun       string
		names, was []string
		insert     func(ctx context.Context, kind, name, workspaceID string, names []string) ([]string, error)
	}{{"agent", in.Agents, was.Agents, q.GrantToAgents}, {"project", in.Projects, was.Projects, q.GrantToProjects}} {
		names := to.was
		if to.names != nil {
			names = slices.DeleteFunc(slices.Clone(to.names), func(name string) bool { return !auth.IsSlug(name) })
		}
		found, err := to.insert(ctx, string(e.kind), e.name, e.workspaceID, names)
		if err != nil {
			return was, fmt.Errorf("store grants: %w", err)
		}
		for _, name := range to.names {
			if !slices.Contains(found, name) {
				return was, api.NotFound(to.noun, name)
			}
		}
	}
	return e.find(ctx, q)
}
