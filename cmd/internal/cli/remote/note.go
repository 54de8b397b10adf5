package remote

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/intray/intray/server/api"
)

// Note is the commands of a workspace's memory.
type Note struct {
	Ls      noteList    `cmd:"" help:"List or search the notes, proposals first."`
	Show    noteShow    `cmd:"" help:"Print a note."`
	Add     noteAdd     `cmd:"" help:"Add a note and print its id."`
	Edit    noteEdit    `cmd:"" help:"Change a note's title, text or project."`
	Confirm noteConfirm `cmd:"" help:"Accept an agent's proposal."`
	Rm      noteRemove  `cmd:"" help:"Remove a note, or decline a proposal."`
	History noteHistory `cmd:"" help:"Print a note's versions, the latest first."`
	Restore noteRestore `cmd:"" help:"Bring back an earlier version, or a removed note."`
}

// oneNote is the arguments of a command on one note.
type oneNote struct {
	ID string `arg:"" help:"The note's id."`
	common
}

type noteList struct {
	State string `help:"Only those that are proposed, confirmed or removed." enum:",proposed,confirmed,removed" default:"" placeholder:"STATE"`
	memorySearch
}

func (c *noteList) Run(ctx context.Context, client *api.Client) error {
	page, err := client.Notes(ctx, api.NoteQuery{MemoryQuery: c.query(), State: c.State})
	return c.report(page, err, func(w io.Writer) {
		table(w, page.Notes, "notes", "ID STATE VERSION PROJECT TITLE", func(n api.Note) []string {
			return []string{n.ID, n.State, strconv.Itoa(n.Version), n.Project, n.Title}
		})
		remarkOnNext(page.Next)
	})
}

type noteShow struct{ oneNote }

func (c *noteShow) Run(ctx context.Context, client *api.Client) error {
	note, err := client.Note(ctx, c.ID)
	return c.report(note, err, func(w io.Writer) {
		writeFields(w, "Title", note.Title, "State", note.State, "Project", note.Project,
			"Version", fmt.Sprintf("%d, by %s, %s", note.Version, note.By, clock(&note.At)),
			"Proposed by", note.Proposer, "Task", note.Task, "Would replace", note.Changes)
		writeQuoted(w, note.Text)
	})
}

type noteHistory struct {
	Cursor string `help:"Where the page before ended." placeholder:"CURSOR"`
	oneNote
}

func (c *noteHistory) Run(ctx context.Context, client *api.Client) error {
	page, err := client.NoteHistory(ctx, c.ID, c.Cursor)
	return c.report(page, err, func(w io.Writer) {
		for _, v := range page.Versions {
			fmt.Fprintf(w, "Version %d, %s by %s, %s: %s\n", v.Version, v.Action, api.OneLine(v.By), clock(&v.At), v.Title)
			writeQuoted(w, v.Text)
		}
		remarkOnNext(page.Next)
	})
}
