package memory

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/memorydb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
)

const (
	listedText   = 300 // characters
	versionsPage = 20
)

// Notes lists the notes that have all of a query's words.
func (s *Service) Notes(ctx context.Context, who auth.Principal, in api.NoteQuery) (api.Notes, error) {
	page := api.Notes{Notes: []api.Note{}}
	q, err := parse(in.MemoryQuery)
	if err := cmp.Or(access.Check(who, access.Read), err); err != nil || q.void {
		return page, err
	}
	states := []string{api.NoteProposed, api.NoteConfirmed}
	if in.State != "" {
		states = []string{api.Clean(in.State)}
	}
	skip := int(min(q.cursor, math.MaxInt32))
	rows, err := memorydb.New(s.Pool).NoteList(ctx, memorydb.NoteListParams{
		WorkspaceID: who.WorkspaceID, States: states, Project: in.Project, Changes: api.Clean(in.Changes),
		Patterns: q.patterns(), Clip: listedText, Skip: skip, Most: q.limit + 1,
	})
	if err != nil {
		return page, fmt.Errorf("list the notes: %w", err)
	}
	if len(rows) > q.limit {
		rows, page.Next = rows[:q.limit], strconv.Itoa(skip+q.limit)
	}
	for _, row := range rows {
		page.Notes = append(page.Notes, api.Note(row))
	}
	return page, nil
}

// Note gives one note.
func (s *Service) Note(ctx context.Context, who auth.Principal, id string) (api.Note, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Note{}, err
	}
	note, err := find(ctx, s.Pool, who.WorkspaceID, id)
	return note, cmp.Or(err, exists(note, id))
}

// find gives the zero Note if the workspace has none with that id.
func find(ctx context.Context, conn memorydb.DBTX, workspaceID, id string) (api.Note, error) {
	if !api.IsID(id) {
		return api.Note{}, nil
	}
	row, err := memorydb.New(conn).NoteGet(ctx, workspaceID, id)
	if err != nil && !db.Missing(err) {
		return api.Note{}, fmt.Errorf("read a note: %w", err)
	}
	return api.Note(row), nil
}

func exists(note api.Note, id string) error {
	if note.ID == "" {
		return api.NotFound("note", id)
	}
	return nil
}

// History gives a page of a note's versions.
func (s *Service) History(ctx context.Context, who auth.Principal, id, cursor string) (api.NoteHistory, error) {
	page := api.NoteHistory{Versions: []api.NoteVersion{}}
	note, err := s.Note(ctx, who, id)
	from, cursorErr := parseCursor(cursor)
	if err := cmp.Or(err, cursorErr); err != nil {
		return page, err
	}
	rows, err := memorydb.New(s.Pool).VersionList(ctx, who.WorkspaceID, id, cmp.Or(from, int64(note.Version)), versionsPage)
	if err != nil {
		return page, fmt.Errorf("read a note's history: %w", err)
	}
	for _, row := range rows {
		page.Versions = append(page.Versions, api.NoteVersion(row))
	}
	if n := len(rows); n > 0 && rows[n-1].Version > 1 {
		page.Next = strconv.Itoa(rows[n-1].Version - 1)
	}
	return page, nil
}
