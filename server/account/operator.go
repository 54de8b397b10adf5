package account

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
)

// Find gives the person whom the operator names, by id if there is one and else by verified email.
func Find(ctx context.Context, conn authdb.DBTX, email, id string) (string, error) {
	if id == "" {
		return auth.PersonByEmail(ctx, conn, email)
	}
	_, err := authdb.New(conn).PersonGet(ctx, api.Clean(id))
	if db.Missing(err) {
		return "", fmt.Errorf("nobody here has the id %q: copy it from the Members page", id)
	}
	return id, err
}

// Verify records the operator's word that an email is a person's.
func Verify(ctx context.Context, pool *pgxpool.Pool, personID, email string) error {
	if !auth.IsEmail(email) {
		return fmt.Errorf("%q is not an email address", email)
	}
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		personID, err := Find(ctx, tx, "", personID)
		if err != nil {
			return err
		}
		if err := audit.RecordEverywhere(ctx, tx, personID, "account.verify", "As "+email+", by the operator"); err != nil {
			return err
		}
		err = authdb.New(tx).PersonVerify(ctx, email, personID)
		if db.Duplicate(err) {
			return fmt.Errorf("%s is somebody else's verified email", email)
		}
		return err
	})
}
