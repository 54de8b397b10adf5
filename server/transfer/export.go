// Package transfer takes a whole workspace out of one server and into another.
//
// Any admin can export. Importing is the operator's, because an archive is only
// somebody's claim about who the members are and what they have approved.
package transfer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/archive"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
)

// maxExports is how many a server runs at once. Each holds a connection while its client reads.
const maxExports = 3

// Service is the export feature.
type Service struct {
	pool  *pgxpool.Pool
	slots *semaphore.Weighted
}

// New makes the service.
func New(pool *pgxpool.Pool) *Service {
	return &Service{pool: pool, slots: semaphore.NewWeighted(maxExports)}
}

// Export writes the caller's workspace to w, as it is at one moment.
func (s *Service) Export(ctx context.Context, who auth.Principal, w io.Writer) error {
	if err := access.Check(who, access.Oversee); err != nil {
		return err
	}
	if !s.slots.TryAcquire(1) {
		return api.Refuse(http.StatusTooManyRequests, "%d exports are running on this server, which is the limit. Try again shortly.", maxExports)
	}
	defer s.slots.Release(1)
	if err := audit.Record(ctx, s.pool, who, "workspace.export", ""); err != nil {
		return err
	}
	return archive.WithSnapshot(ctx, s.pool, func(snapshot archive.Snapshot) error {
		members, err := authdb.New(snapshot.Tx).MemberList(ctx, who.WorkspaceID)
		if err != nil {
			return fmt.Errorf("list the members: %w", err)
		}
		header := &snapshot.Header
		header.Kind, header.Slug, header.Name = archive.KindWorkspace, who.Workspace, who.WorkspaceName
		for _, m := range members {
			header.Members = append(header.Members, archive.Member{ID: m.ID, Email: m.Email, Verified: m.Verified, Name: m.Name, Role: m.Role})
		}
		return snapshot.Write(ctx, w, exported(snapshot.Tables, literal(who.WorkspaceID)))
	})
}

// exported gives a workspace's rows, after those that their foreign keys need.
func exported(tables []archive.Table, id string) (parts []archive.Part) {
	for _, table := range tables {
		switch table.Name {
		case "workspaces":
			parts = append(parts, archive.Part{Table: table, Where: "id = " + id})
		case "people":
			parts = append(parts, archive.Part{Table: table, Where: "id IN (SELECT person_id FROM members WHERE workspace_id = " + id + ")"})
		}
	}
	for _, part := range travelling(tables, id) {
		part.Where = fmt.Sprintf("workspace_id = %s AND (%s)", id, cmp.Or(part.Where, "true"))
		parts = append(parts, part)
	}
	return parts
}

// literal quotes an id for COPY, which takes no parameters.
func literal(id string) string { return "'" + strings.ReplaceAll(id, "'", "''") + "'" }
