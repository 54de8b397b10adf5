package transfer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/archive"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/api"
)

// team is the members of an imported workspace, with their ids on this server.
type team []teammate

type teammate struct {
	archive.Member
	was string // their id in the archive, if they are in it
}

// Others gives an archive's members, less the one who is to be its owner.
func Others(members []archive.Member, owner string) []archive.Member {
	return slices.DeleteFunc(slices.Clone(members), func(m archive.Member) bool { return is(m, owner) })
}

func is(m archive.Member, email string) bool { return m.Verified && strings.EqualFold(m.Email, email) }

// admit finds or makes an account for each person whom the operator has named.
// An email that was only a claim stays one, and finds nobody.
func admit(ctx context.Context, tx pgx.Tx, members []archive.Member, terms Terms) (t team, err error) {
	t = team{{Member: archive.Member{Email: terms.Owner, Verified: true, Role: string(auth.RoleOwner)}}}
	for _, m := range members {
		switch {
		case !api.IsID(m.ID) || !auth.Role(m.Role).Valid():
			return nil, flaw("the member %.80q can't be read", m.Email)
		case is(m, terms.Owner):
			t[0].was, t[0].Name = m.ID, m.Name
		case terms.Members:
			t = append(t, teammate{Member: m, was: m.ID})
		}
	}
	for i := range t {
		m := &t[i]
		if m.Verified && !auth.IsEmail(m.Email) {
			return nil, fmt.Errorf("%.80q is not an email address", m.Email)
		}
		if m.ID, err = account(ctx, tx, m.Member); err != nil {
			return nil, fmt.Errorf("make an account for %.80q: %w", m.Email, err)
		}
	}
	return t, nil
}

// account never changes one that is there.
func account(ctx context.Context, tx pgx.Tx, m archive.Member) (string, error) {
	if m.Verified {
		if id, err := authdb.New(tx).PersonByEmail(ctx, m.Email); !db.Missing(err) {
			return id, err
		}
	}
	id, name := db.NewID(), fmt.Sprintf("%.*s", auth.MaxName, auth.Tidy(m.Name))
	_, err := tx.Exec(ctx, "INSERT INTO people (id, email, verified, name) VALUES ($1, $2, $3, $4)", id, m.Email, m.Verified, name)
	return id, err
}

// renaming gives people their new ids. It works on the rows' text, because
// states and events hold ids at any depth, and nothing else looks like one.
func (t team) renaming() *strings.Replacer {
	var pairs []string
	for _, m := range t {
		if m.was != "" && m.was != m.ID {
			pairs = append(pairs, m.was, m.ID)
		}
	}
	if pairs == nil {
		return nil
	}
	return strings.NewReplacer(pairs...)
}

// dismissOthers has the rest of the staged members leave, with all that follows from leaving.
func (t team) dismissOthers(ctx context.Context, tx pgx.Tx) error {
	var ids []string
	for _, m := range t {
		ids = append(ids, m.ID)
	}
	_, err := tx.Exec(ctx, "DELETE FROM members WHERE person_id <> ALL ($1)", ids)
	return err
}

func (t team) enrol(ctx context.Context, tx pgx.Tx, workspaceID string) error {
	for _, m := range t {
		if _, err := authdb.New(tx).MemberEnsure(ctx, workspaceID, m.ID, m.Role, false); err != nil {
			return fmt.Errorf("add the member %.80q: %w", m.Email, err)
		}
	}
	return nil
}

func (t team) unverified() (members []archive.Member) {
	for _, m := range t {
		if !m.Verified {
			members = append(members, m.Member)
		}
	}
	return members
}
