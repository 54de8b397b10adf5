// Package hook turns signed deliveries from other services into items.
package hook

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/hookdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/hook/source"
	"github.com/intray/intray/server/ledger"
)

// Service is the feature of inbound webhooks.
type Service struct {
	pool      *pgxpool.Pool
	ledger    *ledger.Ledger
	vault     *vault.Vault
	publicURL string
}

// New makes the feature.
func New(pool *pgxpool.Pool, l *ledger.Ledger, v *vault.Vault, publicURL string) *Service {
	return &Service{pool: pool, ledger: l, vault: v, publicURL: publicURL}
}

// hook is a stored hook. The zero value stands for one that doesn't exist.
type hook struct {
	api.Hook
	workspaceID string
	archived    bool // its workspace is
	source      source.Source
	sealed      []byte
	allowance   allowance
}

func (h *hook) place() vault.Place {
	return vault.Place{WorkspaceID: h.workspaceID, Kind: "hook", ID: h.ID}
}

// List gives the hooks by name.
func (s *Service) List(ctx context.Context, who auth.Principal) (api.Hooks, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Hooks{}, err
	}
	rows, err := hookdb.New(s.pool).HookList(ctx, who.WorkspaceID)
	if err != nil {
		return api.Hooks{}, fmt.Errorf("list the hooks: %w", err)
	}
	hooks := make([]api.Hook, len(rows))
	for i, row := range rows {
		h, err := s.fromRow(hookdb.HookGetRow(row))
		if err != nil {
			return api.Hooks{}, err
		}
		hooks[i] = h.Hook
	}
	return api.Hooks{Hooks: hooks}, nil
}

// Get gives one hook.
func (s *Service) Get(ctx context.Context, who auth.Principal, id string) (api.Hook, error) {
	h, err := s.get(ctx, who, id)
	return h.Hook, err
}

// MayChange refuses all but a hook's creator and admins. While it starts work
// in an admin's name, it refuses the creator too.
func MayChange(who auth.Principal, h api.Hook) error {
	if h.Start {
		return access.Check(who, access.Manage)
	}
	return access.CheckMaker(who, h.Creator)
}

func (s *Service) get(ctx context.Context, who auth.Principal, id string) (hook, error) {
	if err := access.Check(who, access.Read); err != nil {
		return hook{}, err
	}
	h, err := s.find(ctx, s.pool, id)
	if err == nil && h.workspaceID != who.WorkspaceID {
		return hook{}, api.NotFound("hook", id)
	}
	return h, err
}

// find reads a hook of any workspace.
func (s *Service) find(ctx context.Context, conn hookdb.DBTX, id string) (hook, error) {
	if !api.IsID(id) {
		return hook{}, nil
	}
	row, err := hookdb.New(conn).HookGet(ctx, id)
	if db.Missing(err) {
		return hook{}, nil
	}
	if err != nil {
		return hook{}, fmt.Errorf("read a hook: %w", err)
	}
	return s.fromRow(row)
}

// load gives the batch's one copy of a hook, so that each command sees what those before it did.
func (s *Service) load(ctx context.Context, b *ledger.Batch, id string) (*hook, error) {
	return ledger.Memo(b, "hook "+id, func() (*hook, error) {
		h, err := s.find(ctx, b.DB, id)
		if h.workspaceID != b.WorkspaceID {
			h = hook{}
		}
		return &h, err
	})
}

func (s *Service) fromRow(got hookdb.HookGetRow) (hook, error) {
	row := got.Hook
	from, err := source.Find(row.Source)
	h := hook{
		Hook: api.Hook{
			ID: row.ID, Name: row.Name, Source: row.Source, URL: s.url(row.ID), Setup: from.Setup, Creator: row.Creator,
			HookRules: api.HookRules{Events: row.Events, Title: row.Title, Body: row.Body, Key: row.Key, Project: row.Project, Agent: text(row.Agent)},
		},
		workspaceID: row.WorkspaceID, archived: got.Archived, source: from, sealed: row.Secret,
		allowance: allowance{renewsAt: row.RenewsAt, filed: row.Filed, taken: row.Taken, flooded: row.Flooded},
	}
	if got.Sponsored {
		h.Start, h.Sponsor, h.Workflow = true, *row.Sponsor, text(row.Workflow)
	}
	return h, err
}

func (s *Service) url(id string) string { return s.publicURL + path + id }

func text(nullable *string) string {
	if nullable == nil {
		return ""
	}
	return *nullable
}
