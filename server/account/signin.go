package account

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/team"
)

// LinkPath starts the path of a sign-in link.
const LinkPath = "/signin/"

// LinkHolder says whom a sign-in link is for, or nothing if it won't work.
func (s *Service) LinkHolder(ctx context.Context, secret string) (string, error) {
	return auth.LinkHolder(ctx, s.Pool, secret)
}

// ByLink spends a sign-in link and starts a browser session on the device. It
// fails with auth.ErrUnknown if the link is wrong, used or expired. Anybody can
// send a link to their own account, so it displaces no other person who is present.
func (s *Service) ByLink(ctx context.Context, secret, presentID, device string) (auth.Token, error) {
	return s.signIn(ctx, "a link", device, func(tx pgx.Tx) (string, error) {
		personID, err := auth.SpendLink(ctx, tx, secret)
		if err == nil && presentID != "" && presentID != personID {
			return "", api.Conflict("That link is for another account than the one you are signed in to. " +
				"If both are yours, open it in a private window, or sign out first.")
		}
		return personID, err
	})
}

// Invitation says what an invitation offers.
func (s *Service) Invitation(ctx context.Context, secret string) (team.Welcome, error) {
	return team.FindInvitation(ctx, s.Pool, secret)
}

// ByInvitation spends an invitation on a new account. Whoever holds the link
// may not be whom it names, so the account's email is unverified, and no
// existing account is ever opened.
func (s *Service) ByInvitation(ctx context.Context, secret, name, device string) (auth.Token, error) {
	name, err := checkName(name)
	if err != nil {
		return auth.Token{}, err
	}
	return s.signIn(ctx, "an invitation", device, func(tx pgx.Tx) (string, error) {
		welcome, err := team.FindInvitation(ctx, tx, secret)
		if err != nil {
			return "", err
		}
		personID, err := newPerson(ctx, tx, welcome.Email, name)
		if err == nil {
			err = team.Accept(ctx, tx, secret, personID)
		}
		return personID, err
	})
}

// Join spends an invitation on the caller.
func (s *Service) Join(ctx context.Context, who auth.Principal, secret string) error {
	err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error { return team.Accept(ctx, tx, secret, who.PersonID) })
	if err != nil {
		return err
	}
	return s.Guard.Recheck(ctx)
}

// signIn starts a browser session for the person whom admit names, or changes nothing.
func (s *Service) signIn(ctx context.Context, way, device string, admit func(pgx.Tx) (personID string, err error)) (session auth.Token, err error) {
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		personID, err := admit(tx)
		if err != nil {
			return err
		}
		if err := auth.EnsureWorkspace(ctx, tx, personID); err != nil {
			return err
		}
		if session, err = auth.IssueBrowser(ctx, tx, personID, device); err != nil {
			return err
		}
		return audit.RecordEverywhere(ctx, tx, personID, "account.signin", "With "+way+", in "+device)
	})
	return session, err
}

func newPerson(ctx context.Context, tx pgx.Tx, email, name string) (string, error) {
	id := db.NewID()
	if err := authdb.New(tx).PersonInsertUnverified(ctx, id, email, name); err != nil {
		return "", fmt.Errorf("create the person: %w", err)
	}
	return id, nil
}
