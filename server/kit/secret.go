package kit

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/db/kitdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
)

// Secrets lists the secrets, without their values.
func (s *Service) Secrets(ctx context.Context, who auth.Principal) (api.Secrets, error) {
	all, err := list(ctx, s.Pool, who, api.KitSecret, func(secret *api.Secret) *api.Granted { return &secret.Granted })
	return api.Secrets{Secrets: all}, err
}

// PutSecret adds a secret, or replaces its value.
func (s *Service) PutSecret(ctx context.Context, who auth.Principal, name string, in api.NewSecret) (secret api.Secret, err error) {
	if err := cmp.Or(access.Check(who, access.Manage), api.CheckSecretName(name), checkValue(&in.Value)); err != nil {
		return secret, err
	}
	e, secret := entryOf(who, api.KitSecret, name), api.Secret{Name: name}
	secret.Granted, err = s.change(ctx, who, e, "set", in.Grants, func(tx pgx.Tx) error {
		sealed, err := s.Vault.Seal(ctx, tx, place(who.WorkspaceID, name), in.Value)
		if err != nil {
			return err
		}
		return e.store(ctx, tx, secret, kitdb.EquipmentStoreParams{Sealed: sealed})
	})
	return secret, err
}

func place(workspaceID, name string) vault.Place {
	return vault.Place{WorkspaceID: workspaceID, Kind: string(api.KitSecret), ID: name}
}

// checkValue drops what editors and shells add to a value. One of several lines
// keeps its last line end, without which ssh refuses a key.
func checkValue(value *string) error {
	*value = strings.ReplaceAll(strings.TrimPrefix(*value, "\uFEFF"), "\r\n", "\n")
	trimmed := strings.TrimSpace(*value)
	if !strings.Contains(trimmed, "\n") {
		*value = trimmed
	}
	switch {
	case len(trimmed) < api.MinSecret:
		return api.Invalid("A secret needs at least %d characters, since a shorter one can't be masked without spoiling other text.", api.MinSecret)
	case len(*value) > api.MaxSecret:
		return api.Invalid("A secret may have at most %d KiB.", api.MaxSecret>>10)
	case strings.ContainsAny(*value, "\x00\uFFFD"):
		return api.Invalid("A secret must be UTF-8 text. Encode other data as base64.")
	}
	return nil
}

func checkUnused(ctx context.Context, tx pgx.Tx, who auth.Principal, secret string) error {
	all, err := connectors(ctx, tx, who)
	for _, c := range all {
		if slices.Contains(c.Secrets(), secret) {
			return api.Conflict("The connector %s uses %s. Change or remove that first.", c.Name, secret)
		}
	}
	return err
}
