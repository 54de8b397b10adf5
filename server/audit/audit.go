// Package audit keeps each workspace's log of who got in and who changed what
// others may do. An entry is committed with the change that it describes.
package audit

import (
	"cmp"
	"context"
	"fmt"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
)

const maxDetail = 2000 // bytes

// Record adds an entry to the principal's workspace. The action is a noun and
// a verb, such as token.create. The detail must hold no secret.
func Record(ctx context.Context, conn authdb.DBTX, who auth.Principal, action, detail string) error {
	err := authdb.New(conn).AuditInsert(ctx, authdb.AuditInsertParams{
		WorkspaceID: who.WorkspaceID, PersonID: who.PersonID, ByName: cmp.Or(access.Actor(who).Name, "Intray"),
		Action: action, Detail: api.Clip(detail, maxDetail),
	})
	if err != nil {
		return fmt.Errorf("write the audit log: %w", err)
	}
	return nil
}

// RecordEverywhere adds an entry about a person's account to each of their workspaces.
func RecordEverywhere(ctx context.Context, conn authdb.DBTX, personID, action, detail string) error {
	q := authdb.New(conn)
	person, err := q.PersonGet(ctx, personID)
	if err == nil {
		err = q.AuditInsertEverywhere(ctx, auth.Label(person.Name, person.Email, person.Verified), action, api.Clip(detail, maxDetail), personID)
	}
	if err != nil {
		return fmt.Errorf("write the audit logs: %w", err)
	}
	return nil
}

// Operator is the principal of whoever runs the server, for Record.
func Operator(workspaceID string) auth.Principal {
	return auth.Principal{Member: auth.Member{WorkspaceID: workspaceID}, Name: "The operator"}
}
