// Package token lets people make, list and revoke a workspace's tokens.
package token

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/ledger"
)

// Service is the token feature.
type Service struct {
	Pool   *pgxpool.Pool
	Guard  *auth.Guard
	Ledger *ledger.Ledger
}

// List gives the caller's live tokens or, for an admin, everybody's.
func (s *Service) List(ctx context.Context, who auth.Principal) (api.Tokens, error) {
	if err := access.Check(who, access.OwnTokens); err != nil {
		return api.Tokens{}, err
	}
	whose := who.PersonID
	if access.May(who, access.Oversee) {
		whose = ""
	}
	rows, err := authdb.New(s.Pool).TokenList(ctx, who.WorkspaceID, whose)
	if err != nil {
		return api.Tokens{}, fmt.Errorf("list the tokens: %w", err)
	}
	tokens := make([]api.TokenRow, len(rows))
	for i, row := range rows {
		tokens[i] = api.TokenRow{
			ID: row.ID, Kind: row.Kind, Name: row.Name, Shared: row.Shared,
			Person: row.PersonID, By: auth.Label(row.PersonName, row.Email, row.Verified),
			CreatedAt: row.CreatedAt, UsedAt: row.UsedAt, ExpiresAt: row.ExpiresAt,
		}
	}
	return api.Tokens{Tokens: tokens}, nil
}

// Revoke ends a token: the caller's own or, for an admin, anybody's. An agent
// token may end itself, so that a machine can disconnect with no person signed in.
func (s *Service) Revoke(ctx context.Context, who auth.Principal, id string) error {
	itself := who.Kind == auth.KindAgent && who.ID == id
	if err := access.Check(who, access.OwnTokens); err != nil && !itself {
		return err
	}
	if !api.IsID(id) {
		return api.NotFound("token", id)
	}
	var token authdb.TokenGetRow
	_, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[struct{}]{
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			token, err = authdb.New(b.DB).TokenGet(ctx, b.WorkspaceID, id)
			switch {
			case db.Missing(err):
				return api.NotFound("token", id)
			case err != nil:
				return fmt.Errorf("find a token: %w", err)
			case token.PersonID != who.PersonID:
				return access.Check(who, access.Oversee)
			}
			return nil
		},
		Decide: func(b *ledger.Batch) (struct{}, error) {
			b.Effect(func(ctx context.Context) error {
				return errors.Join(authdb.New(b.DB).TokenDelete(ctx, b.WorkspaceID, id),
					audit.Record(ctx, b.DB, who, "token.revoke", describe(token.Kind, token.Name, id)))
			})
			return struct{}{}, nil
		},
	})
	if err != nil {
		return err
	}
	return s.Guard.Recheck(ctx)
}

func describe(kind, name, id string) string {
	return fmt.Sprintf("The %s token %q [%s]", kind, name, id)
}
