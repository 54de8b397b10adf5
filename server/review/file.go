package review

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/reviewdb"
	"github.com/intray/intray/server/api"
)

// File is the change to one file. A path that can't be shown as it is comes quoted.
type File struct {
	Path    string
	OldPath string // if it was renamed
	Facts
	Lines []Line
	Since Since
}

// Facts is what holds no text of the repository's, and so needs no redacting.
type Facts struct {
	OldMode, NewMode uint32 // git's: zero for a new and for a deleted file
	OldBlob, NewBlob string // empty if the content is the same
	Added, Deleted   int
	Reach            int // the highest number of a line
	Binary           bool
	Omitted          bool // its lines were too many to keep
}

// Line is one row of a diff. An added line has no old number and a deleted line
// no new one. A row with neither starts a hunk.
type Line struct {
	Old, New int
	Text     string // with its line ending, if it has one
}

// StartsHunk reports whether the row is a heading and no line of the file.
func (l Line) StartsHunk() bool { return l.Old == 0 && l.New == 0 }

// File gives a file with its lines: what a commit changes in it, or only what differs from an earlier commit.
func (s *Service) File(ctx context.Context, who auth.Principal, task, commit, earlier, path string) (File, error) {
	if err := mayRead(who, task); err != nil {
		return File{}, err
	}
	now, err := s.file(ctx, who.WorkspaceID, task, commit, path)
	if err != nil || earlier == "" {
		return now, err
	}
	was, err := s.file(ctx, who.WorkspaceID, task, earlier, path)
	if api.StatusOf(err) == http.StatusNotFound {
		return now, nil
	}
	if compare(was, now) == Revised {
		now.Lines = between(was.Lines, now.Lines)
	}
	return now, err
}

func (s *Service) file(ctx context.Context, workspaceID, task, commit, path string) (File, error) {
	row, err := reviewdb.New(s.Pool).FileGet(ctx, workspaceID, task, api.Clean(commit), api.Clean(path))
	if db.Missing(err) {
		return File{}, api.NotFound("diff of", path)
	}
	if err != nil {
		return File{}, fmt.Errorf("read a file's diff: %w", err)
	}
	f := File{Path: row.Path, OldPath: row.OldPath, Lines: make([]Line, len(row.Texts))}
	for i, text := range row.Texts {
		f.Lines[i] = Line{row.Olds[i], row.News[i], text}
	}
	return f, json.Unmarshal(row.Facts, &f.Facts)
}

func (s *Service) files(ctx context.Context, workspaceID, task, commit string) ([]File, error) {
	rows, err := reviewdb.New(s.Pool).FileList(ctx, workspaceID, task, commit)
	files := make([]File, len(rows))
	for i, row := range rows {
		files[i] = File{Path: row.Path, OldPath: row.OldPath}
		err = cmp.Or(err, json.Unmarshal(row.Facts, &files[i].Facts))
	}
	if err != nil {
		return nil, fmt.Errorf("list a diff's files: %w", err)
	}
	return files, nil
}

func (f File) row(workspaceID, task, commit string, n int) reviewdb.FileAddParams {
	facts, _ := json.Marshal(f.Facts) // it has a JSON form
	row := reviewdb.FileAddParams{
		WorkspaceID: workspaceID, ItemID: task, Commit: commit, N: n, Path: f.Path, OldPath: f.OldPath, Facts: facts,
		Texts: make([]string, len(f.Lines)), Olds: make([]int, len(f.Lines)), News: make([]int, len(f.Lines)),
	}
	for i, line := range f.Lines {
		row.Texts[i], row.Olds[i], row.News[i] = line.Text, line.Old, line.New
	}
	return row
}
