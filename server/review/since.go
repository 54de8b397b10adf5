package review

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
	"github.com/rogpeppe/go-internal/diff"

	"github.com/intray/intray/auth"
)

// Since says how a file's change compares with the one that a person saw earlier.
type Since int

// The comparisons. Only a Revised file has other lines than in the whole diff.
const (
	Fresh    Since = iota // it was not in the earlier diff
	Same                  // nothing is new
	Revised               // its lines are the difference between the two
	Replaced              // the two can't be compared line by line
	Dropped               // it is no longer changed
)

// maxCompared is the length, in lines, of the longest file whose two versions are compared.
const maxCompared = 200_000

// Since gives the files of a review that differ from what the person looked at earlier.
func (s *Service) Since(ctx context.Context, who auth.Principal, r Review) ([]File, error) {
	if err := mayRead(who, r.Task); err != nil {
		return nil, err
	}
	earlier, err := s.files(ctx, who.WorkspaceID, r.Task, r.Earlier)
	unmatched := map[string]File{}
	for _, was := range earlier {
		unmatched[was.Path] = was
	}
	var files []File
	for _, now := range r.Files {
		if was, ok := unmatched[now.Path]; ok {
			now.Since = compare(was, now)
			delete(unmatched, now.Path)
		}
		if now.Since != Same {
			files = append(files, now)
		}
	}
	for _, was := range earlier {
		if _, ok := unmatched[was.Path]; ok && !r.Partial {
			files = append(files, File{Path: was.Path, Since: Dropped})
		}
	}
	return files, err
}

// HasLines reports whether there are lines to show.
func (f Facts) HasLines() bool { return f.Added+f.Deleted > 0 && !f.Omitted }

func compare(was, now File) Since {
	sameKind := was.OldPath == now.OldPath && was.OldMode == now.OldMode && was.NewMode == now.NewMode
	switch {
	case !sameKind || was.OldBlob != now.OldBlob:
		return Replaced
	case was.NewBlob == now.NewBlob:
		return Same
	case was.HasLines() && now.HasLines() && max(was.Reach, now.Reach) <= maxCompared:
		return Revised
	}
	return Replaced
}

// unknown starts the stand-in for a line that neither diff shows. No stored text has this byte.
const unknown = "\x00"

// between gives the difference between the results of two changes to the same file.
// Both results are rebuilt, with a stand-in for each line that they must have in common.
func between(was, now []Line) []Line {
	base := []string{""}
	for _, line := range slices.Concat(was, now) {
		for len(base) <= line.Old {
			base = append(base, unknown+strconv.Itoa(len(base))+"\n")
		}
		if line.Old > 0 {
			base[line.Old] = line.Text
		}
	}
	files, _, err := gitdiff.Parse(bytes.NewReader(diff.Diff("a", apply(base, was), "a", apply(base, now))))
	if err != nil || len(files) == 0 {
		return now
	}
	return slices.DeleteFunc(lines(files[0]), func(line Line) bool { return strings.HasPrefix(line.Text, unknown) })
}

// apply gives a file after a change. Its lines in base count from 1.
func apply(base []string, change []Line) []byte {
	var result []string
	next := 1
	for _, line := range change {
		for next < len(base) && (next < line.Old || len(result)+1 < line.New) {
			result, next = append(result, base[next]), next+1
		}
		if line.Old > 0 {
			next = line.Old + 1
		}
		if line.New > 0 {
			result = append(result, line.Text)
		}
	}
	return []byte(strings.Join(append(result, base[next:]...), ""))
}
