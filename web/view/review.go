package view

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/intray/intray/server/review"
)

// The values of a thread's ?diff=.
const (
	DiffAll   = "all"
	DiffSince = "since"
)

// runLines is how many lines of a file are drawn at a time.
const runLines = 120

// Git's modes for what is not a plain file.
const (
	modeProgram   = 0o100755
	modeLink      = 0o120000
	modeSubmodule = 0o160000
)

// Review is a task's diff, and how the thread shows it.
type Review struct {
	review.Review
	Open    bool
	OnlyNew bool // since the person last looked
	Shown   []review.File
}

// Run names the lines of a file from one on.
type Run struct {
	Task, Commit, Earlier, Path string
	From                        int
}

func (f Frame) runURL(run Run) string {
	return f.itemURL(run.Task+"/diffs/"+run.Commit, "path", run.Path, "since", run.Earlier, "from", strconv.Itoa(run.From))
}

func (r Review) run(f review.File) Run {
	run := Run{Task: r.Task, Commit: r.Commit, Path: f.Path}
	if f.Since == review.Revised {
		run.Earlier = r.Earlier
	}
	return run
}

// id changes with what the list of files holds, since a refresh leaves the list alone until then.
func (r Review) id() string {
	if r.OnlyNew {
		return "diff-" + r.Base + r.Commit + r.Earlier
	}
	return "diff-" + r.Base + r.Commit
}

func (r Review) totals() (sum review.Facts) {
	for _, f := range r.Files {
		sum.Added, sum.Deleted = sum.Added+f.Added, sum.Deleted+f.Deleted
	}
	return sum
}

func (r Review) fileCount() string {
	switch {
	case r.Commit == "":
		return "No diff"
	case r.Partial:
		return fmt.Sprintf("Over %d files", len(r.Files))
	case len(r.Files) == 1:
		return "1 file"
	}
	return fmt.Sprintf("%d files", len(r.Files))
}

// scope says how much of the diff is open.
func (r Review) scope() string {
	if r.OnlyNew {
		return fmt.Sprintf("Since %.7s", r.Earlier)
	}
	return r.fileCount()
}

// warning says how the diff falls short of the work that the person would be approving.
func (t Thread) warning() string {
	r, wanted := t.Review, "the latest work"
	if t.Pinned() != "" {
		wanted = "what would be merged"
	}
	switch {
	case r.Commit == "":
		return fmt.Sprintf("The worker has sent no diff of %s, commit %.7s.", wanted, r.Wanted)
	case r.Commit != r.Wanted:
		return fmt.Sprintf("This is not %s. It shows commit %.7s, and the worker has sent no diff of %.7s.", wanted, r.Commit, r.Wanted)
	case r.Partial:
		return "The change is too large to list. It goes on past the last file here."
	}
	return ""
}

// happened says what became of a file, beyond its lines.
func happened(f review.File) string {
	var said []string
	note := func(applies bool, words string) {
		if applies {
			said = append(said, words)
		}
	}
	kinds := map[uint32]string{modeProgram: "executable", modeLink: "symbolic link", modeSubmodule: "submodule"}
	changed := f.OldMode != 0 && f.NewMode != 0 && f.OldMode != f.NewMode
	note(f.OldMode == 0 && f.NewMode != 0, "new")
	note(f.OldMode != 0 && f.NewMode == 0, "deleted")
	note(changed && kinds[f.OldMode] != "", "no longer "+kinds[f.OldMode])
	note(changed && kinds[f.NewMode] != "", "now "+kinds[f.NewMode])
	note(!changed && kinds[f.NewMode] != "", kinds[f.NewMode])
	return strings.Join(said, ", ")
}

// caveat says what of a file's change isn't shown.
func caveat(f review.File) string {
	switch {
	case f.Since == review.Dropped:
		return "It was changed when you last looked, and no longer is."
	case f.Omitted:
		return "This change is too large to show. Check the task out to read it."
	case f.Binary:
		return "This file is binary, so its content isn't shown."
	case f.Since == review.Replaced && f.HasLines():
		return "It can't be compared with what you saw, so this is its whole change."
	}
	return ""
}

func number(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

// side gives a line's class, and the sign that git puts before it.
func side(line review.Line) (class, sign string) {
	switch {
	case line.Old == 0:
		return "added", "+"
	case line.New == 0:
		return "deleted", "-"
	}
	return "", " "
}

// lineName names a line for the agent.
func lineName(line review.Line) string {
	if line.New == 0 {
		return fmt.Sprintf("deleted line %d", line.Old)
	}
	return fmt.Sprintf("line %d", line.New)
}
