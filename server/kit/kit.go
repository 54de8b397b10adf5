// Package kit keeps a workspace's skills, connectors and secrets, and gives each
// session those that are granted to its agent or its project.
package kit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/db/kitdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/queue"
)

// Service is the feature of skills, connectors and secrets.
type Service struct {
	Pool  *pgxpool.Pool
	Vault *vault.Vault
	Queue *queue.Service
}

// entry is a skill, a connector or a secret.
type entry struct {
	workspaceID string
	kind        api.KitKind
	name        string
}

func entryOf(who auth.Principal, kind api.KitKind, name string) entry {
	return entry{who.WorkspaceID, kind, api.Clean(name)}
}

func (e entry) missing() error { return api.NotFound(string(e.kind), e.name) }

// find gives an entry's grants, or refuses with 404.
func (e entry) find(ctx context.Context, q *kitdb.Queries) (api.Granted, error) {
	rows, err := q.EquipmentList(ctx, e.workspaceID, string(e.kind), e.name)
	if err != nil {
		return api.Granted{}, fmt.Errorf("read a %s: %w", e.kind, err)
	}
	if len(rows) == 0 || rows[0].Name != e.name {
		return api.Granted{}, e.missing()
	}
	return granted(e.kind, rows[0]), nil
}

func granted(kind api.KitKind, row kitdb.EquipmentListRow) api.Granted {
	g := api.Granted{Grants: api.Grants{Agents: row.Agents}, ChangedAt: row.ChangedAt.UTC()}
	if kind == api.KitSecret {
		g.Projects = row.Projects
	}
	return g
}

// list gives all of a kind. Anybody in the workspace may see what could be put on their machine.
func list[T any](ctx context.Context, conn kitdb.DBTX, who auth.Principal, kind api.KitKind, grants func(*T) *api.Granted) ([]T, error) {
	if err := access.Check(who, access.Read); err != nil {
		return nil, err
	}
	rows, err := kitdb.New(conn).EquipmentList(ctx, who.WorkspaceID, string(kind), "")
	all := make([]T, len(rows))
	for i, row := range rows {
		err = cmp.Or(err, json.Unmarshal(row.About, &all[i]))
		*grants(&all[i]) = granted(kind, row)
	}
	if err != nil {
		return nil, fmt.Errorf("list the %s: %w", kind.Plural(), err)
	}
	return all, nil
}
