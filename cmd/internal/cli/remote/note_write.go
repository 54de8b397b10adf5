package remote

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/intray/intray/server/api"
)

type noteAdd struct {
	Title   string  `arg:"" help:"One line."`
	Text    *string `help:"Markdown. Defaults to what is piped in; - reads standard input." placeholder:"TEXT"`
	Project string  `help:"The project that it is about. Defaults to the whole workspace." placeholder:"SLUG"`
	common
}

func (c *noteAdd) Run(ctx context.Context, client *api.Client) error {
	text, err := flagOrPiped(c.Text)
	if err != nil {
		return err
	}
	note, err := client.AddNote(ctx, api.NewNote{Title: c.Title, Text: text, Project: c.Project})
	return c.report(note, err, func(w io.Writer) { fmt.Fprintln(w, note.ID) })
}

// readNote is the arguments of a command that must not act on a text which its user hasn't seen.
type readNote struct {
	oneNote
	Version int `arg:"" help:"The version that you have read, as note show and note ls print it."`
}

func (c *readNote) reportVersion(note api.Note, err error) error {
	return c.report(note, err, func(w io.Writer) { fmt.Fprintf(w, "%s is at version %d.\n", note.ID, note.Version) })
}

type noteEdit struct {
	readNote
	Title   *string `help:"The new title." placeholder:"TEXT"`
	Text    *string `help:"The new text; - reads standard input." placeholder:"TEXT"`
	Project *string `help:"Move it to a project, or with '' to the whole workspace." placeholder:"SLUG"`
}

func (c *noteEdit) Run(ctx context.Context, client *api.Client) (err error) {
	if c.Title == nil && c.Text == nil && c.Project == nil {
		return errors.New("give --title, --text or --project; --text - reads standard input")
	}
	if c.Text != nil {
		if *c.Text, err = flagText(*c.Text); err != nil {
			return err
		}
	}
	return c.reportVersion(client.PatchNote(ctx, c.ID, api.NotePatch{Version: c.Version, Title: c.Title, Text: c.Text, Project: c.Project}))
}

type noteConfirm struct {
	readNote
	Replaces int `help:"For a proposed change whose note was edited since: that note's version, once you have read it." placeholder:"N"`
}

func (c *noteConfirm) Run(ctx context.Context, client *api.Client) error {
	return c.reportVersion(client.ConfirmNote(ctx, c.ID, api.NoteConfirmation{Version: c.Version, Replaces: c.Replaces}))
}

type noteRestore struct {
	readNote
	To int `help:"The version to bring back." required:"" placeholder:"N"`
}

func (c *noteRestore) Run(ctx context.Context, client *api.Client) error {
	return c.reportVersion(client.RestoreNote(ctx, c.ID, api.NoteRestoration{Version: c.Version, To: c.To}))
}

type noteRemove struct{ oneNote }

func (c *noteRemove) Run(ctx context.Context, client *api.Client) error {
	return c.done(client.RemoveNote(ctx, c.ID))
}
