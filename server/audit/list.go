package audit

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

// Service reads the audit log.
type Service struct {
	Pool *pgxpool.Pool
}

// List gives a page of the log, newest first.
func (s *Service) List(ctx context.Context, who auth.Principal, cursor string) (page api.AuditPage, err error) {
	if err := access.Check(who, access.Oversee); err != nil {
		return page, err
	}
	before := int64(math.MaxInt64)
	if cursor != "" {
		if before, err = strconv.ParseInt(cursor, 10, 64); err != nil {
			return page, api.Invalid("The cursor must be the next of an earlier page.")
		}
	}
	rows, err := authdb.New(s.Pool).AuditList(ctx, who.WorkspaceID, before, api.DefaultPage+1)
	if err != nil {
		return page, fmt.Errorf("read the audit log: %w", err)
	}
	if len(rows) > api.DefaultPage {
		rows = rows[:api.DefaultPage]
		page.Next = strconv.FormatInt(rows[len(rows)-1].N, 10)
	}
	page.Entries = make([]api.AuditEntry, len(rows))
	for i, row := range rows {
		page.Entries[i] = api.AuditEntry{At: row.At.UTC(), Person: row.PersonID, By: row.ByName, Action: row.Action, Detail: row.Detail}
	}
	return page, nil
}

type listInput struct {
	Cursor string `query:"cursor" doc:"The next of the page before."`
}

// Routes adds the audit log to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "list-audit", Route: "GET /w/{workspace}/audit", Summary: "Read the audit log"},
		func(ctx context.Context, who auth.Principal, in *listInput) (api.AuditPage, error) {
			return s.List(ctx, who, in.Cursor)
		})
}
