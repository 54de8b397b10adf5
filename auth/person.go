package auth

import (
	"cmp"
	"context"
	"fmt"
	"net/mail"
	"strings"
	"unicode"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/authdb"
)

// MaxName is the most characters in the name of a person, a workspace or a token.
const MaxName = 100

const maxEmail = 254 // bytes

// Label gives the name under which a person is shown to others. Anybody can
// claim an address, so a person whose email is not verified is marked.
func Label(name, email string, verified bool) string {
	label := cmp.Or(name, email, "Somebody")
	if !verified {
		return label + " (unverified)"
	}
	return label
}

// Tidy makes one line of a name, without the characters that would reorder what is shown beside it.
func Tidy(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(name, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

// IsEmail reports whether text is an address and nothing else.
func IsEmail(text string) bool {
	address, err := mail.ParseAddress(text)
	return err == nil && address.Address == text && len(text) <= maxEmail && Tidy(text) == text
}

// PersonByEmail gives the id of the person whose verified email this is.
func PersonByEmail(ctx context.Context, conn authdb.DBTX, email string) (string, error) {
	id, err := authdb.New(conn).PersonByEmail(ctx, strings.TrimSpace(email))
	if db.Missing(err) {
		return "", fmt.Errorf("nobody here has the email %q, verified: add them with intray admin token, "+
			"or name somebody who was invited with --person and their id from the Members page", email)
	}
	if err != nil {
		return "", fmt.Errorf("find the person: %w", err)
	}
	return id, nil
}

// EnsureWorkspace gives a personal workspace to a person who owns none. It runs
// at each sign-in and wherever a membership ends, so that nobody is left without.
func EnsureWorkspace(ctx context.Context, conn authdb.DBTX, personID string) error {
	id := db.NewID()
	if err := authdb.New(conn).WorkspaceEnsurePersonal(ctx, personID, id, "personal-"+id); err != nil {
		return fmt.Errorf("make a personal workspace: %w", err)
	}
	return nil
}
