// Package token lets people make and revoke a workspace's tokens.
package token

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/route"
)

// Service is the token feature.
type Service struct {
	Guard  *auth.Guard
	Ledger *ledger.Ledger
}

// Create makes a token that belongs to the caller. Repeated under an
// Idempotency-Key, it gives the same token a new secret.
func (s *Service) Create(ctx context.Context, who auth.Principal, in api.NewToken) (api.Token, error) {
	kind := auth.Kind(in.Kind)
	if err := mayCreate(who, kind, in.Shared); err != nil {
		return api.Token{}, err
	}
	name := strings.Join(strings.Fields(api.Clean(in.Name)), " ")
	grant := auth.Grant{Member: who.Member, Kind: kind, Name: cmp.Or(name, in.Kind), Shared: in.Shared}
	token := auth.NewToken(kind)
	id, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[string]{
		Decide: func(b *ledger.Batch) (string, error) {
			b.Effect(func(ctx context.Context) error { return token.Store(ctx, b.DB, grant) })
			return token.ID, nil
		},
		Replay: func(_ context.Context, b *ledger.Batch, id string) (string, error) {
			b.Effect(func(ctx context.Context) error {
				return authdb.New(b.DB).TokenRotate(ctx, auth.Hash(token.Secret), b.WorkspaceID, id)
			})
			return id, nil
		},
	})
	if err == nil && id != token.ID {
		err = s.Guard.Recheck(ctx)
	}
	return api.Token{ID: id, Token: token.Secret}, err
}

func mayCreate(who auth.Principal, kind auth.Kind, shared bool) error {
	switch {
	case kind == auth.KindWorker && shared:
		return access.Check(who, access.Manage)
	case shared:
		return api.Invalid("Only a worker token can be shared. Leave shared out.")
	case kind == auth.KindPersonal:
		return access.Check(who, access.OwnTokens)
	case kind == auth.KindAgent || kind == auth.KindWorker:
		return access.Check(who, access.Decide)
	default:
		return api.Invalid("A token's kind is personal, agent or worker.")
	}
}

// Revoke ends a token: the caller's own or, for an admin, anybody's.
func (s *Service) Revoke(ctx context.Context, who auth.Principal, id string) error {
	if err := access.Check(who, access.OwnTokens); err != nil {
		return err
	}
	if !api.IsID(id) {
		return api.NotFound("token", id)
	}
	_, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[struct{}]{
		Prepare: func(ctx context.Context, b *ledger.Batch) error {
			token, err := authdb.New(b.DB).TokenGet(ctx, b.WorkspaceID, id)
			switch {
			case db.Missing(err):
				return api.NotFound("token", id)
			case err != nil:
				return fmt.Errorf("find a token: %w", err)
			case token.PersonID != who.PersonID:
				return access.Check(who, access.Manage)
			}
			return nil
		},
		Decide: func(b *ledger.Batch) (struct{}, error) {
			b.Effect(func(ctx context.Context) error { return authdb.New(b.DB).TokenDelete(ctx, b.WorkspaceID, id) })
			return struct{}{}, nil
		},
	})
	if err != nil {
		return err
	}
	return s.Guard.Recheck(ctx)
}

// Routes adds the token calls to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "me", Route: "GET /me", Summary: "Say what the credential is"},
		func(_ context.Context, who auth.Principal, _ *struct{}) (api.Identity, error) {
			return api.Identity{
				Kind: string(who.Kind), Name: access.Actor(who).Name, Person: who.PersonID, Workspace: who.Workspace, Role: string(who.Role),
			}, nil
		})
	route.Add(a, route.Call{Name: "create-token", Route: "POST /w/{workspace}/tokens", Summary: "Make a token", Status: http.StatusCreated},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.NewToken }) (api.Token, error) {
			return s.Create(ctx, who, in.Body)
		})
	route.AddEmpty(a, route.Call{Name: "revoke-token", Route: "DELETE /w/{workspace}/tokens/{id}", Summary: "Revoke a token"},
		func(ctx context.Context, who auth.Principal, in *route.Target) error {
			return s.Revoke(ctx, who, in.ID)
		})
}
