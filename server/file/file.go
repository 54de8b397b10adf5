// Package file keeps the files beside threads: people's attachments and agents' artifacts.
package file

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/filedb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/stream"
)

// Service is the file feature.
type Service struct {
	Pool   *pgxpool.Pool
	Ledger *ledger.Ledger
	Hub    *stream.Hub
	Logger *slog.Logger
}

// List gives an item's files.
func (s *Service) List(ctx context.Context, who auth.Principal, itemID string) (api.Files, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Files{}, err
	}
	if _, _, err := ledger.State(ctx, s.Pool, who.WorkspaceID, itemID); err != nil {
		return api.Files{}, err
	}
	files, err := list(ctx, s.Pool, who.WorkspaceID, itemID)
	return api.Files{Files: files}, err
}

// Get describes a file.
func (s *Service) Get(ctx context.Context, who auth.Principal, id string) (api.File, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.File{}, err
	}
	if !api.IsID(id) {
		return api.File{}, api.NotFound("file", id)
	}
	row, err := filedb.New(s.Pool).FileGet(ctx, who.WorkspaceID, id)
	if db.Missing(err) {
		return api.File{}, api.NotFound("file", id)
	}
	if err != nil {
		return api.File{}, fmt.Errorf("find a file: %w", err)
	}
	return describe(row), nil
}

// MayDelete refuses anybody but a file's uploader and admins.
func MayDelete(who auth.Principal, file api.File) error {
	if !owns(access.Actor(who), file) && access.Check(who, access.Manage) != nil {
		return api.Forbidden("Only whoever added a file, or an admin, may delete it.")
	}
	return access.Check(who, access.Write)
}

// Delete removes a file and its bytes.
func (s *Service) Delete(ctx context.Context, who auth.Principal, id string) error {
	file, err := s.Get(ctx, who, id)
	if err != nil {
		return err
	}
	if err := MayDelete(who, file); err != nil {
		return err
	}
	_, err = s.change(ctx, who, file.Item, func(b *ledger.Batch, files *shelf) (api.File, error) {
		files.remove(b, id)
		return file, nil
	})
	if err == nil {
		s.announce(ctx, who, file)
	}
	return err
}

// Run deletes what a crash left of uploads, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	for tick := time.Tick(time.Hour); ; {
		if err := filedb.New(s.Pool).FileDeleteUnfinished(ctx); err != nil && ctx.Err() == nil {
			s.Logger.Warn("Could not delete unfinished uploads", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// announce has open threads read their files again.
func (s *Service) announce(ctx context.Context, who auth.Principal, file api.File) {
	_ = s.Hub.Signal(ctx, who.WorkspaceID, "", api.ActivityEvent, api.Signal{Item: file.Item}) // a page that misses it catches up by itself
}

func list(ctx context.Context, conn filedb.DBTX, workspaceID, itemID string) ([]api.File, error) {
	rows, err := filedb.New(conn).FileList(ctx, workspaceID, itemID)
	if err != nil {
		return nil, fmt.Errorf("list files: %w", err)
	}
	files := make([]api.File, len(rows))
	for i, row := range rows {
		files[i] = describe(row)
	}
	return files, nil
}

func describe(row filedb.File) api.File {
	return api.File{
		ID: row.ID, Item: *row.ItemID, Name: row.Name, Type: row.Type, Size: row.Size, SHA256: row.Sha256,
		By: api.Actor{Kind: api.ActorKind(row.ByKind), ID: row.ByID, Name: row.ByName}, At: row.At.UTC(),
	}
}
