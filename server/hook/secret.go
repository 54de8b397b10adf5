package hook

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
)

// The bytes in a secret that a sender has issued.
const (
	minSecret = 12
	maxSecret = 500
)

// Rotate replaces a hook's secret with the given one, or else with a new one.
func (s *Service) Rotate(ctx context.Context, who auth.Principal, id string, in api.HookSecret) (api.Hook, error) {
	if err := checkSecret(&in.Secret); err != nil {
		return api.Hook{}, err
	}
	rotation := s.rotating(who, id, in.Secret)
	rotation.Replay = s.rotateAgain(who, in.Secret)
	h, err := s.do(ctx, who, rotation)
	return withSecret(h, in.Secret, err)
}

func (s *Service) rotating(who auth.Principal, id, secret string) ledger.Command[api.Hook] {
	var sealed []byte
	return s.changing(who, id,
		func(ctx context.Context, b *ledger.Batch, h *hook) (err error) {
			sealed, err = s.vault.Seal(ctx, b.DB, h.place(), secret)
			return err
		},
		func(b *ledger.Batch, h *hook) (api.Hook, error) {
			h.sealed = sealed
			return store(b, who, "hook.rotate", h), nil
		})
}

// rotateAgain answers a repeated request, since the first reply's secret was not kept.
func (s *Service) rotateAgain(who auth.Principal, secret string) func(context.Context, *ledger.Batch, api.Hook) (api.Hook, error) {
	return func(ctx context.Context, b *ledger.Batch, first api.Hook) (api.Hook, error) {
		rotation := s.rotating(who, first.ID, secret)
		if err := rotation.Prepare(ctx, b); err != nil {
			return api.Hook{}, err
		}
		return rotation.Decide(b)
	}
}

func withSecret(h api.Hook, secret string, err error) (api.Hook, error) {
	if err == nil {
		h.Secret = secret
	}
	return h, err
}

// checkSecret tidies a given secret, or puts a new one in the place of none.
func checkSecret(secret *string) error {
	switch *secret = strings.TrimSpace(*secret); {
	case *secret == "":
		// Standard Webhooks reads what follows the prefix as base64, which 52 letters and digits are.
		*secret = "whsec_" + rand.Text()[:26] + rand.Text()[:26]
	case len(*secret) < minSecret || len(*secret) > maxSecret || auth.Tidy(*secret) != *secret:
		return api.Invalid("A secret is one line of %d to %d characters. Leave it out to have one made.", minSecret, maxSecret)
	}
	return nil
}
