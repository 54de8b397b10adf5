package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/intray/intray/auth"
)

// patch reads the lines of one of a review's files.
func (s *Service) patch(ctx context.Context, who auth.Principal, r Review, listed File) (string, error) {
	if listed.Since == Dropped {
		return fmt.Sprintf("diff --git a/%s b/%[1]s\nThe task no longer changes this file\n", listed.Path), nil
	}
	f, err := s.File(ctx, who, r.Task, r.Commit, r.Earlier, listed.Path)
	if listed.Since == Revised { // its making, its mode and its name are old news
		f.OldMode, f.OldPath = f.NewMode, ""
	}
	return f.patch(), err
}

// patch writes the file's change as git does.
func (f File) patch() string {
	var out strings.Builder
	from, to := "a/"+cmp.Or(f.OldPath, f.Path), "b/"+f.Path
	fmt.Fprintf(&out, "diff --git %s %s\n", from, to)
	switch {
	case f.OldMode == f.NewMode:
	case f.OldMode == 0:
		from = "/dev/null"
		fmt.Fprintf(&out, "new file mode %o\n", f.NewMode)
	case f.NewMode == 0:
		to = "/dev/null"
		fmt.Fprintf(&out, "deleted file mode %o\n", f.OldMode)
	default:
		fmt.Fprintf(&out, "old mode %o\nnew mode %o\n", f.OldMode, f.NewMode)
	}
	if f.OldPath != "" {
		fmt.Fprintf(&out, "rename from %s\nrename to %s\n", f.OldPath, f.Path)
	}
	switch {
	case f.Binary:
		fmt.Fprintf(&out, "Binary files %s and %s differ\n", from, to)
	case f.Omitted:
		fmt.Fprintf(&out, "The change (+%d -%d) is too large to show\n", f.Added, f.Deleted)
	case len(f.Lines) > 0:
		fmt.Fprintf(&out, "--- %s\n+++ %s\n", from, to)
	}
	for i, line := range f.Lines {
		switch {
		case line.StartsHunk():
			fmt.Fprintln(&out, strings.TrimSpace(span(f.Lines[i+1:])+" "+line.Text))
			continue
		case line.Old == 0:
			out.WriteString("+" + line.Text)
		case line.New == 0:
			out.WriteString("-" + line.Text)
		default:
			out.WriteString(" " + line.Text)
		}
		if !strings.HasSuffix(line.Text, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
	return out.String()
}

// span gives the ranges of the hunk that lines start with.
func span(lines []Line) string {
	if end := slices.IndexFunc(lines, Line.StartsHunk); end >= 0 {
		lines = lines[:end]
	}
	var oldFirst, oldCount, newFirst, newCount int
	for _, line := range lines {
		oldFirst, oldCount = cmp.Or(oldFirst, line.Old), oldCount+min(line.Old, 1)
		newFirst, newCount = cmp.Or(newFirst, line.New), newCount+min(line.New, 1)
	}
	return fmt.Sprintf("@@ -%d,%d +%d,%d @@", oldFirst, oldCount, newFirst, newCount)
}
