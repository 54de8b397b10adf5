package token

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"
	"unicode/utf8"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/ledger"
)

const (
	maxLifetime = 10 * 365 * 24 * 60 * 60 // seconds
	maxTokens   = 1000                    // live ones, for each member
)

// Create makes a token that belongs to the caller. Repeated under an
// Idempotency-Key, it gives the same token a new secret.
func (s *Service) Create(ctx context.Context, who auth.Principal, in api.NewToken) (api.Token, error) {
	secret := auth.NewToken(auth.Kind(in.Kind)).Secret
	id, err := s.store(ctx, who, in, auth.Hash(secret))
	return api.Token{ID: id, Token: secret}, err
}

// Approve makes a personal token of the secret that a terminal holds.
func (s *Service) Approve(ctx context.Context, who auth.Principal, name string, key api.LoginKey) error {
	_, err := s.store(ctx, who, api.NewToken{Kind: string(auth.KindPersonal), Name: name}, key[:])
	if db.Duplicate(err) {
		return api.Conflict("That terminal has been let in already. To sign it in anew, run intray login again.")
	}
	return err
}

func (s *Service) store(ctx context.Context, who auth.Principal, in api.NewToken, hash []byte) (string, error) {
	grant := auth.Grant{
		Member: who.Member, Kind: auth.Kind(in.Kind), Name: cmp.Or(auth.Tidy(in.Name), in.Kind),
		Shared: in.Shared, Lifetime: time.Duration(in.ExpiresIn) * time.Second,
	}
	switch err := mayCreate(who, grant.Kind, grant.Shared); {
	case err != nil:
		return "", err
	case utf8.RuneCountInString(grant.Name) > auth.MaxName:
		return "", api.Invalid("A token's name has at most %d characters.", auth.MaxName)
	case in.ExpiresIn < 0 || in.ExpiresIn > maxLifetime:
		return "", api.Invalid("A token expires within ten years, or with 0 never.")
	}
	fresh, kind := db.NewID(), in.Kind
	if in.Shared {
		kind = "shared " + kind
	}
	var held *int64 // shared with the batch's other commands
	id, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[string]{
		Prepare: func(ctx context.Context, b *ledger.Batch) error {
			member, err := authdb.New(b.DB).MemberExists(ctx, b.WorkspaceID, who.PersonID)
			if err != nil {
				return err
			}
			if !member {
				return api.Refuse(http.StatusUnauthorized, "You are no longer a member of this workspace.")
			}
			held, err = ledger.Memo(b, "tokens of "+who.PersonID, func() (*int64, error) {
				count, err := authdb.New(b.DB).TokenCount(ctx, b.WorkspaceID, who.PersonID)
				return &count, err
			})
			return err
		},
		Decide: func(b *ledger.Batch) (string, error) {
			if *held >= maxTokens {
				return "", api.Invalid("You hold %d tokens in this workspace, which is the limit. Revoke one first.", maxTokens)
			}
			*held++
			b.Effect(func(ctx context.Context) error {
				return errors.Join(grant.Store(ctx, b.DB, fresh, hash), audit.Record(ctx, b.DB, who, "token.create", describe(kind, grant.Name, fresh)))
			})
			return fresh, nil
		},
		Replay: func(_ context.Context, b *ledger.Batch, id string) (string, error) {
			b.Effect(func(ctx context.Context) error { return authdb.New(b.DB).TokenRotate(ctx, hash, b.WorkspaceID, id) })
			return id, nil
		},
	})
	if err == nil && id != fresh {
		err = s.Guard.Recheck(ctx)
	}
	return id, err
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
