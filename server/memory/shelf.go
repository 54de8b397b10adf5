package memory

import (
	"context"
	"fmt"
	"net/http"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/memorydb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

const (
	maxNotes     = 2000 // confirmed ones
	maxProposals = 200
	maxPerSource = 10 // proposals from one task, or from one agent token
)

// shelf is a workspace's notes, as the commands of one batch have left them.
type shelf struct {
	*ledger.Batch
	notes  map[string]api.Note // those that the commands name; the zero Note if there is none
	counts map[string]int      // the proposals of each source, and under "" the confirmed notes
}

// openShelf gives the batch's shelf, with a note loaded and any that it would replace.
func openShelf(ctx context.Context, b *ledger.Batch, id string) (*shelf, error) {
	s, err := ledger.Memo(b, "notes", func() (*shelf, error) {
		s := &shelf{b, map[string]api.Note{}, map[string]int{}}
		rows, err := memorydb.New(b.DB).NoteCounts(ctx, b.WorkspaceID)
		if err != nil {
			return nil, fmt.Errorf("count the notes: %w", err)
		}
		for _, row := range rows {
			s.counts[row.Source] = row.Notes
		}
		return s, nil
	})
	for ; err == nil && id != ""; id = s.notes[id].Changes {
		s.notes[id], err = find(ctx, b.DB, b.WorkspaceID, id)
	}
	return s, err
}

// sourceOf names whose allowance a new note uses. People's is the workspace's own.
func sourceOf(who auth.Principal) string {
	switch {
	case who.IsPerson():
		return ""
	case who.Kind == auth.KindSession:
		return item.TaskOf(access.Actor(who))
	}
	return who.ID
}

// makeRoom counts one more note from a source, or refuses it.
func (s *shelf) makeRoom(source string) error {
	proposals := -s.counts[""]
	for _, count := range s.counts {
		proposals += count
	}
	switch {
	case source == "" && s.counts[""] >= maxNotes:
		return api.Invalid("This workspace has %d notes, which is the limit. Remove one.", maxNotes)
	case source != "" && s.counts[source] >= maxPerSource:
		return api.Refuse(http.StatusTooManyRequests, "%d of your notes are waiting for a person, which is the limit. Put the rest in your result.", maxPerSource)
	case source != "" && proposals >= maxProposals:
		return api.Refuse(http.StatusTooManyRequests, "%d notes are waiting for a person, which is the limit. Put this in your result.", maxProposals)
	}
	s.counts[source]++
	return nil
}

// at gives a note, provided that the caller has seen its latest version.
func (s *shelf) at(id string, version int) (api.Note, error) {
	note := s.notes[id]
	switch err := exists(note, id); {
	case err != nil:
		return note, err
	case version < 1:
		return note, api.Invalid("Name the version of the note that you have read.")
	case version != note.Version:
		return note, api.Conflict("“%s” is now at version %d, by %s, and you had version %d. Nothing was changed. Read it again first.",
			note.Title, note.Version, note.By, version)
	}
	return note, nil
}

// put makes a note's next version.
func (s *shelf) put(who auth.Principal, action string, note api.Note) api.Note {
	note.Version, note.By, note.At = note.Version+1, access.Actor(who).Name, s.Now
	s.notes[note.ID] = note
	s.Effect(func(ctx context.Context) error { return store(ctx, s.Batch, sourceOf(who), action, note) })
	return note
}

func store(ctx context.Context, b *ledger.Batch, source, action string, n api.Note) error {
	return memorydb.New(b.DB).NoteStore(ctx, memorydb.NoteStoreParams{
		WorkspaceID: b.WorkspaceID, ID: n.ID, Project: n.Project, State: n.State, Version: n.Version, Action: action,
		Title: n.Title, Text: n.Text, ByName: n.By, At: n.At, Words: wordsOf(api.MaxNoteText, n.Title, n.Text),
		Proposer: n.Proposer, Task: n.Task, Changes: n.Changes, Base: n.Base, Source: source,
	})
}

// discard deletes a proposal.
func (s *shelf) discard(id string) {
	s.notes[id] = api.Note{}
	s.Effect(func(ctx context.Context) error { return memorydb.New(s.DB).NoteDelete(ctx, s.WorkspaceID, id) })
}
