package memory

import (
	"cmp"
	"context"
	"fmt"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/memorydb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
)

// Confirm makes a proposal the team's own. A proposed change becomes the next
// version of the note that it changes, which is then the reply.
func (s *Service) Confirm(ctx context.Context, who auth.Principal, id string, in api.NoteConfirmation) (api.Note, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Note{}, err
	}
	return s.do(ctx, who, id, nil, func(notes *shelf) (api.Note, error) {
		proposal, err := notes.at(id, in.Version)
		switch {
		case err != nil:
			return proposal, err
		case proposal.State != api.NoteProposed:
			return proposal, api.Conflict("This note is %s, so there is nothing to confirm.", proposal.State)
		case proposal.Changes == "":
			return notes.adopt(who, "confirmed", proposal)
		}
		note, err := notes.at(proposal.Changes, cmp.Or(in.Replaces, proposal.Base))
		if err != nil {
			return note, err
		}
		note.Title, note.Text = proposal.Title, proposal.Text
		if note, err = notes.adopt(who, "confirmed", note); err == nil {
			notes.discard(id)
		}
		return note, err
	})
}

// Restore makes an earlier title and text the note's next version. It also brings back a note that was removed.
func (s *Service) Restore(ctx context.Context, who auth.Principal, id string, in api.NoteRestoration) (api.Note, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Note{}, err
	}
	var found []memorydb.VersionListRow
	readVersion := func(ctx context.Context, notes *shelf) (err error) {
		if found, err = memorydb.New(notes.DB).VersionList(ctx, notes.WorkspaceID, notes.notes[id].ID, int64(in.To), 1); err != nil {
			return fmt.Errorf("read a note's version: %w", err)
		}
		return nil
	}
	return s.do(ctx, who, id, readVersion, func(notes *shelf) (api.Note, error) {
		note, err := notes.at(id, in.Version)
		if err != nil {
			return note, err
		}
		if len(found) == 0 || found[0].Version != in.To {
			return note, api.Invalid("This note has versions 1 to %d. Choose one of them.", note.Version)
		}
		note.Title, note.Text = found[0].Title, found[0].Text
		if note.State == api.NoteProposed {
			return notes.put(who, "restored", note), nil
		}
		return notes.adopt(who, "restored", note)
	})
}

// adopt stores a note as confirmed, whatever it was.
func (s *shelf) adopt(who auth.Principal, action string, note api.Note) (api.Note, error) {
	if note.State != api.NoteConfirmed {
		if err := s.makeRoom(""); err != nil {
			return note, err
		}
	}
	note.State = api.NoteConfirmed
	return s.put(who, action, note), nil
}
