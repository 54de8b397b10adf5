package review

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
)

// What is kept of a diff. Sizes are in bytes, and each line counts as lineCost more than it has.
const (
	maxFiles = 1000
	maxFile  = 4 << 20
	maxKept  = 16 << 20
	maxHead  = 64 << 10 // of one file
	lineCost = 32
)

// parse reads git's output one file at a time, so that a huge file costs no memory and crowds out no other.
func parse(patch io.Reader) (files []File, partial bool, err error) {
	bounded := &io.LimitedReader{R: patch, N: api.MaxDiff}
	in := bufio.NewReader(bounded)
	for left := maxKept; len(files) < maxFiles; {
		s := section{room: min(maxFile, left)}
		last, err := s.read(in)
		if err != nil {
			return nil, false, api.Refuse(http.StatusRequestTimeout, "The diff did not arrive whole. Send it again.")
		}
		if last && (bounded.N == 0 || len(s.head) == 0) {
			return append(files, s.remnant()...), bounded.N == 0, nil
		}
		f, err := s.file()
		if err != nil {
			return nil, false, api.Invalid("Send the output of git diff-tree -p -M --full-index. This is not: %.200s", api.Clean(err.Error()))
		}
		if !f.Omitted {
			left -= s.cost
		}
		if files = add(files, f); last {
			return files, false, nil
		}
	}
	_, _ = io.Copy(io.Discard, in) // so that the sender hears the reply
	return files, true, nil
}

// add joins the deletion and the creation by which git tells of a change of type, such as to a link.
func add(files []File, f File) []File {
	if len(files) == 0 || files[len(files)-1].Path != f.Path {
		return append(files, f)
	}
	gone := files[len(files)-1]
	f.OldMode, f.OldBlob, f.Deleted, f.Reach = gone.OldMode, gone.OldBlob, gone.Deleted, max(f.Reach, gone.Reach)
	f.Binary, f.Omitted, f.Lines = f.Binary || gone.Binary, f.Omitted || gone.Omitted, append(gone.Lines, f.Lines...)
	return append(files[:len(files)-1], f)
}

// remnant gives what can be told of a file in which the patch was cut off.
func (s *section) remnant() []File {
	s.room = -1
	if f, err := s.file(); err == nil && s.cost > 0 {
		return []File{f}
	}
	return nil
}

func (s *section) file() (File, error) {
	omitted := s.cost > s.room
	if omitted {
		s.hunks = nil
	}
	parsed, _, err := gitdiff.Parse(io.MultiReader(bytes.NewReader(s.head), bytes.NewReader(s.hunks)))
	if err != nil || len(parsed) != 1 {
		return File{}, cmp.Or(err, errors.New("a file has no header"))
	}
	p := parsed[0]
	f := File{Path: name(cmp.Or(p.NewName, p.OldName)), Lines: lines(p), Facts: Facts{
		OldMode: uint32(p.OldMode), NewMode: uint32(p.NewMode), OldBlob: api.Clean(p.OldOIDPrefix), NewBlob: api.Clean(p.NewOIDPrefix),
		Added: s.added, Deleted: s.deleted, Binary: p.IsBinary, Omitted: omitted,
	}}
	if p.IsRename {
		f.OldPath = name(p.OldName)
	}
	if !p.IsDelete {
		f.NewMode = cmp.Or(f.NewMode, f.OldMode)
	}
	for i, line := range f.Lines {
		f.Lines[i].Text, f.Reach = api.Clean(line.Text), max(f.Reach, line.Old, line.New)
		if min(line.Old, line.New) < 0 || f.Reach > math.MaxInt32 {
			return File{}, errors.New("a line's number is out of range")
		}
	}
	return f, nil
}

func lines(file *gitdiff.File) (all []Line) {
	for _, hunk := range file.TextFragments {
		all = append(all, Line{Text: hunk.Comment})
		before, after := int(hunk.OldPosition), int(hunk.NewPosition)
		for _, line := range hunk.Lines {
			row := Line{Text: line.Line}
			if line.Old() {
				row.Old, before = before, before+1
			}
			if line.New() {
				row.New, after = after, after+1
			}
			all = append(all, row)
		}
	}
	return all
}

// name quotes a path that could otherwise pass for another.
func name(path string) string {
	odd := func(r rune) bool { return prose.Unseen(r) || strings.ContainsRune("\n\t\"", r) || r == utf8.RuneError }
	if strings.ContainsFunc(path, odd) || path != strings.TrimSpace(path) {
		return strconv.QuoteToASCII(path)
	}
	return path
}
