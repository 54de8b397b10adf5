// Package account decides who gets in, and keeps what is a person's own across
// workspaces: their name, their identities and their browser sessions.
//
// A token belongs to one workspace, so these functions take only a browser's principal.
package account

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/oidc"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
)

// Service is the account feature.
type Service struct {
	Pool      *pgxpool.Pool
	Guard     *auth.Guard
	PublicURL string
	Provider  *oidc.Provider // nil if there is none
	Admission Admission
}

// Profile is a person's account.
type Profile struct {
	authdb.PersonGetRow
	Identities []authdb.IdentityListRow
	Browsers   []authdb.BrowserListRow
}

// Profile reads the caller's account.
func (s *Service) Profile(ctx context.Context, who auth.Principal) (Profile, error) {
	q := authdb.New(s.Pool)
	person, personErr := q.PersonGet(ctx, who.PersonID)
	identities, identityErr := q.IdentityList(ctx, who.PersonID)
	browsers, browserErr := q.BrowserList(ctx, who.PersonID)
	if err := errors.Join(personErr, identityErr, browserErr); err != nil {
		return Profile{}, fmt.Errorf("read the account: %w", err)
	}
	return Profile{person, identities, browsers}, nil
}

// Rename sets the name that others see. With none, they see the email.
func (s *Service) Rename(ctx context.Context, who auth.Principal, name string) error {
	name, err := checkName(name)
	if err != nil {
		return err
	}
	return s.change(ctx, who, "account.rename", fmt.Sprintf("To %q", name), func(q *authdb.Queries) error {
		return q.PersonRename(ctx, name, who.PersonID)
	})
}

// checkName refuses a name that could pass for somebody's address.
func checkName(name string) (string, error) {
	name = auth.Tidy(name)
	if strings.ContainsAny(name, "@＠﹫") || utf8.RuneCountInString(name) > auth.MaxName {
		return "", api.Invalid("A name has at most %d characters, and no @.", auth.MaxName)
	}
	return name, nil
}

// EndBrowser signs one of the caller's browsers out.
func (s *Service) EndBrowser(ctx context.Context, who auth.Principal, id string) error {
	return s.change(ctx, who, "account.signout", "One browser", func(q *authdb.Queries) error {
		return q.BrowserDelete(ctx, who.PersonID, api.Clean(id))
	})
}

// EndOtherBrowsers signs the caller out everywhere else, and ends their unused sign-in links.
func (s *Service) EndOtherBrowsers(ctx context.Context, who auth.Principal) error {
	return s.change(ctx, who, "account.signout", "Every other browser", func(q *authdb.Queries) error {
		return q.BrowserDeleteOthers(ctx, who.PersonID, who.ID)
	})
}

// Link gives a sign-in link with which the caller signs in on another device.
// Under a provider there is none, as it would outlast their account there.
func (s *Service) Link(ctx context.Context, who auth.Principal) (url string, err error) {
	if s.Provider != nil {
		return "", api.Conflict("This server signs people in through its identity provider. Sign in there on the other device.")
	}
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		secret, err := auth.IssueLinkFor(ctx, tx, who.PersonID)
		url = s.PublicURL + LinkPath + secret
		return errors.Join(err, audit.RecordEverywhere(ctx, tx, who.PersonID, "link.create", "For another device"))
	})
	return url, err
}

// change makes a write to the caller's account, and audits it under the name that they had.
func (s *Service) change(ctx context.Context, who auth.Principal, action, detail string, write func(*authdb.Queries) error) error {
	err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if err := audit.RecordEverywhere(ctx, tx, who.PersonID, action, detail); err != nil {
			return err
		}
		return write(authdb.New(tx))
	})
	if err != nil {
		return fmt.Errorf("change the account: %w", err)
	}
	return s.Guard.Recheck(ctx)
}
