package account

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/oidc"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/team"
)

// ByIdentity starts a browser session for somebody whom the provider has
// identified. A newcomer needs an invitation, an allowed domain or a mapped
// group. An email never finds an account, verified or not.
func (s *Service) ByIdentity(ctx context.Context, identity oidc.Identity, invitation, device string) (auth.Token, error) {
	return s.signIn(ctx, "the identity provider", device, func(tx pgx.Tx) (string, error) {
		personID, err := holder(ctx, tx, identity)
		switch {
		case err != nil:
			return "", err
		case personID == "":
			personID, err = s.admit(ctx, tx, identity, invitation != "")
		default:
			err = s.follow(ctx, tx, personID, identity)
		}
		if err == nil && invitation != "" {
			err = team.Accept(ctx, tx, invitation, personID)
		}
		return personID, err
	})
}

// Attach lets the caller sign in with an identity from now on. It can't be swapped
// for another, with which they would outlast their account at the provider.
func (s *Service) Attach(ctx context.Context, who auth.Principal, identity oidc.Identity) error {
	err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		personID, err := holder(ctx, tx, identity)
		switch {
		case err != nil, personID == who.PersonID:
			return err
		case personID != "":
			return api.Conflict("That identity belongs to another account here. To work as that account, invite it to your workspaces.")
		}
		err = authdb.New(tx).IdentityInsert(ctx, identity.Issuer, identity.Subject, who.PersonID)
		if db.Duplicate(err) {
			return api.Conflict("Your account has an identity from this provider already, and it can have only one.")
		}
		if err != nil {
			return fmt.Errorf("attach the identity: %w", err)
		}
		if err := audit.RecordEverywhere(ctx, tx, who.PersonID, "identity.attach", identity.Subject+" at "+identity.Issuer); err != nil {
			return err
		}
		return s.follow(ctx, tx, who.PersonID, identity)
	})
	if err != nil {
		return err
	}
	return s.Guard.Recheck(ctx)
}

// holder locks an identity and gives the person who has it, if anybody does.
func holder(ctx context.Context, tx pgx.Tx, identity oidc.Identity) (string, error) {
	q := authdb.New(tx)
	if err := q.IdentityLock(ctx, identity.Issuer, identity.Subject); err != nil {
		return "", fmt.Errorf("lock the identity: %w", err)
	}
	personID, err := q.IdentityPerson(ctx, identity.Issuer, identity.Subject)
	if err != nil && !db.Missing(err) {
		return "", fmt.Errorf("find the identity: %w", err)
	}
	return personID, nil
}

// admit makes a newcomer's account, or refuses them.
func (s *Service) admit(ctx context.Context, tx pgx.Tx, identity oidc.Identity, invited bool) (string, error) {
	q := authdb.New(tx)
	awaited, err := q.IdentityAwaited(ctx, identity.Email, identity.Issuer)
	if err != nil {
		return "", fmt.Errorf("look for the email: %w", err)
	}
	if awaited && identity.Verified {
		return "", api.Conflict("%s has an account here that is not attached to this identity. "+
			"Sign in to it with a link from intray admin link, and attach the identity on the Account page.", identity.Email)
	}
	seats, byDomain := s.Admission.byDomain(identity)
	if _, byGroup := s.Admission.byGroup(identity); !invited && !byDomain && !byGroup {
		return "", s.Admission.refusal(identity)
	}
	name, _ := checkName(identity.Name) // one that won't do is left out
	personID, err := newPerson(ctx, tx, identity.Email, name)
	if err != nil {
		return "", err
	}
	if err := q.IdentityInsert(ctx, identity.Issuer, identity.Subject, personID); err != nil {
		return "", fmt.Errorf("store the identity: %w", err)
	}
	// Groups come first, so that where both give a seat it follows the group.
	if err := s.follow(ctx, tx, personID, identity); err != nil {
		return "", err
	}
	return personID, team.Seat(ctx, tx, personID, seats, false)
}

// follow brings a person's email and group memberships up to what the provider now says.
func (s *Service) follow(ctx context.Context, tx pgx.Tx, personID string, identity oidc.Identity) error {
	if identity.Email != "" {
		if err := authdb.New(tx).PersonSetEmail(ctx, identity.Email, personID, identity.Verified); err != nil {
			return fmt.Errorf("store the email: %w", err)
		}
	}
	if identity.Groups == nil {
		return nil
	}
	seats, _ := s.Admission.byGroup(identity)
	return team.Seat(ctx, tx, personID, seats, true)
}
