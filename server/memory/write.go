package memory

import (
	"cmp"
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/project"
)

// Add adds a person's note, or an agent's proposal. That is all that an agent can write.
func (s *Service) Add(ctx context.Context, who auth.Principal, in api.NewNote) (api.Note, error) {
	if !who.IsPerson() {
		in.Title, in.Text = strings.Map(unhide, in.Title), strings.Map(unhide, in.Text)
	}
	if err := cmp.Or(access.Check(who, access.Write), check(&in.Title, &in.Text)); err != nil {
		return api.Note{}, err
	}
	if who.IsPerson() && in.Changes != "" {
		return api.Note{}, api.Invalid("Only agents propose changes. Edit the note itself.")
	}
	id := db.NewID()
	return s.do(ctx, who, in.Changes, inProject(in.Project), func(notes *shelf) (api.Note, error) {
		note, action := api.Note{ID: id, Project: in.Project, State: api.NoteConfirmed, Title: in.Title, Text: in.Text}, "added"
		if actor := access.Actor(who); !who.IsPerson() {
			note.State, note.Proposer, note.Task, action = api.NoteProposed, actor.Name, item.TaskOf(actor), "proposed"
		}
		if old := notes.notes[in.Changes]; in.Changes != "" {
			if err := exists(old, in.Changes); err != nil {
				return note, err
			}
			if old.State != api.NoteConfirmed {
				return note, api.Conflict("That note is %s, so there is nothing to change. Add a new one.", old.State)
			}
			note.Changes, note.Base, note.Project = old.ID, old.Version, old.Project
		}
		if err := notes.makeRoom(sourceOf(who)); err != nil {
			return note, err
		}
		return notes.put(who, action, note), nil
	})
}

// Patch edits a note. A proposal stays one.
func (s *Service) Patch(ctx context.Context, who auth.Principal, id string, in api.NotePatch) (api.Note, error) {
	if err := cmp.Or(access.Check(who, access.Decide), check(in.Title, in.Text)); err != nil {
		return api.Note{}, err
	}
	moving := func(ctx context.Context, notes *shelf) error {
		if in.Project == nil || *in.Project == notes.notes[id].Project { // it may stay in an archived one
			return nil
		}
		return inProject(*in.Project)(ctx, notes)
	}
	return s.do(ctx, who, id, moving, func(notes *shelf) (api.Note, error) {
		old, err := notes.at(id, in.Version)
		note := old
		note.Title, note.Text, note.Project = *cmp.Or(in.Title, &old.Title), *cmp.Or(in.Text, &old.Text), *cmp.Or(in.Project, &old.Project)
		switch {
		case err != nil || note == old:
			return old, err
		case note.State == api.NoteRemoved:
			return old, api.Conflict("This note was removed. Restore it first.")
		case note.Changes != "" && note.Project != old.Project:
			return old, api.Invalid("A proposed change stays in its note's project. Move that note instead.")
		}
		return notes.put(who, "edited", note), nil
	})
}

// Remove puts a note away, from where it can be restored. It deletes a proposal.
func (s *Service) Remove(ctx context.Context, who auth.Principal, id string) error {
	if err := access.Check(who, access.Decide); err != nil {
		return err
	}
	_, err := s.do(ctx, who, id, nil, func(notes *shelf) (api.Note, error) {
		note := notes.notes[id]
		switch note.State {
		case api.NoteProposed:
			notes.discard(id)
		case api.NoteConfirmed:
			note.State = api.NoteRemoved
			notes.put(who, "removed", note)
		}
		return api.Note{}, exists(note, id)
	})
	return err
}

// do runs a command on a note, under the workspace's lock. prepare may be nil.
func (s *Service) do(
	ctx context.Context, who auth.Principal, id string,
	prepare func(context.Context, *shelf) error, decide func(*shelf) (api.Note, error),
) (api.Note, error) {
	var notes *shelf
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Note]{
		Size: api.MaxNoteText,
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			if notes, err = openShelf(ctx, b, id); err != nil || prepare == nil {
				return err
			}
			return prepare(ctx, notes)
		},
		Decide: func(*ledger.Batch) (api.Note, error) { return decide(notes) },
	})
}

func inProject(slug string) func(context.Context, *shelf) error {
	return func(ctx context.Context, notes *shelf) error { return project.Require(ctx, notes.Batch, slug) }
}

// check tidies a title and a text in place, and refuses what is past a limit. Either may be nil.
func check(title, text *string) error {
	if title != nil {
		*title = api.OneLine(api.Clean(*title))
		if length := utf8.RuneCountInString(*title); length < 1 || length > api.MaxNoteTitle {
			return api.Invalid("A note's title must be 1 to %d characters, not %d.", api.MaxNoteTitle, length)
		}
	}
	if text != nil {
		*text = strings.TrimRight(api.UnixLines(api.Clean(*text)), " \t\n")
		if len(*text) > api.MaxNoteText {
			return api.Invalid("The note is %d bytes, and the limit is %d. Shorten it, or make two.", len(*text), api.MaxNoteText)
		}
	}
	return nil
}

// unhide replaces the characters with which a proposal could read one way to a person and another to a model.
func unhide(r rune) rune {
	if isTag := 0xE0000 <= r && r <= 0xE007F; isTag || unicode.Is(unicode.Bidi_Control, r) {
		return unicode.ReplacementChar
	}
	return r
}
