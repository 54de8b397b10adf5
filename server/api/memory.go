package api

import "time"

// Limits on a workspace's memory.
const (
	MaxNoteTitle = 120    // characters
	MaxNoteText  = 16_000 // bytes
)

// The states of a note.
const (
	NoteProposed  = "proposed"
	NoteConfirmed = "confirmed"
	NoteRemoved   = "removed"
)

// Note is something that a team's agents should know.
type Note struct {
	ID       string    `json:"id"`
	Project  string    `json:"project" doc:"A project's slug, or empty for the whole workspace."`
	State    string    `json:"state" enum:"proposed,confirmed,removed" doc:"An agent's note is proposed until a person confirms it."`
	Version  int       `json:"version" doc:"Rises by one with each change."`
	Title    string    `json:"title"`
	Text     string    `json:"text" doc:"Markdown. A list has only its first 300 characters."`
	By       string    `json:"by" doc:"Who made this version."`
	At       time.Time `json:"at"`
	Proposer string    `json:"proposer,omitempty" doc:"The agent that it came from."`
	Task     string    `json:"task,omitempty" doc:"That agent's task."`
	Changes  string    `json:"changes,omitempty" doc:"The note that this one would replace if it were confirmed."`
	Base     int       `json:"base,omitempty" doc:"That note's version when this one was proposed."`
}

// NewNote is a note to add.
type NewNote struct {
	Title   string `json:"title"`
	Text    string `json:"text,omitempty"`
	Project string `json:"project,omitempty"`
	Changes string `json:"changes,omitempty" doc:"For agents: the note that this one should replace. The project is then that note's."`
}

// NotePatch changes the fields that it has.
type NotePatch struct {
	Version int     `json:"version" doc:"The version that was edited. If it is no longer the latest, the reply is 409."`
	Title   *string `json:"title,omitempty"`
	Text    *string `json:"text,omitempty"`
	Project *string `json:"project,omitempty"`
}

// NoteConfirmation names the texts that a person has read.
type NoteConfirmation struct {
	Version  int `json:"version" doc:"The proposal's version."`
	Replaces int `json:"replaces,omitempty" doc:"For a proposed change, the version of the note that it replaces. Defaults to the proposal's base."`
}

// NoteRestoration brings an earlier text back, as a new version.
type NoteRestoration struct {
	Version int `json:"version" doc:"The note's latest version."`
	To      int `json:"to" doc:"The version to bring back."`
}

// MemoryQuery selects notes or decisions.
type MemoryQuery struct {
	Q       string `query:"q" maxLength:"300" doc:"Words that must all be there; each may be the start of a word."`
	Project string `query:"project" doc:"A project's slug."`
	Limit   int    `query:"limit" minimum:"1" maximum:"200" doc:"Defaults to 50."`
	Cursor  string `query:"cursor" doc:"The next of the page before."`
}

// NoteQuery selects notes.
type NoteQuery struct {
	MemoryQuery
	State   string `query:"state" enum:"proposed,confirmed,removed" doc:"Defaults to all but the removed."`
	Changes string `query:"changes" doc:"Only the changes proposed to this note."`
}

// Notes is one page of notes: the proposals first, then by title.
type Notes struct {
	Notes []Note `json:"notes" nullable:"false"`
	Next  string `json:"next" doc:"The cursor of the next page, or empty after the last."`
}

// NoteVersion is a note as one change left it.
type NoteVersion struct {
	Version int       `json:"version"`
	Action  string    `json:"action" enum:"added,proposed,edited,confirmed,restored,removed,redacted"`
	Title   string    `json:"title"`
	Text    string    `json:"text"`
	By      string    `json:"by"`
	At      time.Time `json:"at"`
}

// NoteHistory is one page of a note's versions, the latest first.
type NoteHistory struct {
	Versions []NoteVersion `json:"versions" nullable:"false"`
	Next     string        `json:"next" doc:"The cursor of the next page, or empty after the last."`
}

// TeamDecision is an answer to an ask, or a pick among a task's own options.
type TeamDecision struct {
	ID      string    `json:"id" doc:"The answer's."`
	Item    string    `json:"item"`
	Project string    `json:"project"`
	Title   string    `json:"title" doc:"The question, as it stood when it was answered."`
	Summary string    `json:"summary" doc:"The row's sentence at that time."`
	Text    string    `json:"text" doc:"What was chosen or said: its first 1,000 characters."`
	Option  int       `json:"option,omitempty" doc:"The pick, counted from 1."`
	By      string    `json:"by"`
	At      time.Time `json:"at"`
}

// TeamDecisions is one page of decisions, the latest first.
type TeamDecisions struct {
	Decisions []TeamDecision `json:"decisions" nullable:"false"`
	Next      string         `json:"next" doc:"The cursor of the next page, or empty after the last."`
}
