package db

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Missing reports whether a query for one row found none.
func Missing(err error) bool { return errors.Is(err, pgx.ErrNoRows) }

// Duplicate reports whether a write was refused by a unique index.
func Duplicate(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == "23505"
}

// Unavailable reports whether err means that the database can't be used just
// now, rather than that something was wrong with a statement or its data.
func Unavailable(err error) bool {
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return true
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		// Connection faults, a read-only standby, a transaction that idled too long or
		// was rolled back, a full disk, a shutdown, a failing file system.
		for _, class := range []string{"08", "25006", "25P03", "40", "53", "57", "58"} {
			if strings.HasPrefix(refusal.Code, class) {
				return true
			}
		}
		return false
	}
	_, network := errors.AsType[net.Error](err)
	return network || pgconn.SafeToRetry(err) || errors.Is(err, pgconn.ErrConnClosed) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, context.Canceled)
}
