package api

import "time"

// ActorKind says what made a change.
type ActorKind string

// The kinds of actor.
const (
	ActorPerson   ActorKind = "person"
	ActorAgent    ActorKind = "agent"   // an outside agent, with an agent token
	ActorSession  ActorKind = "session" // an agent that a worker runs
	ActorHook     ActorKind = "hook"
	ActorSchedule ActorKind = "schedule"
	ActorWorker   ActorKind = "worker"
	ActorSystem   ActorKind = "system"
)

// Actor is who made a change. It comes from the credential.
type Actor struct {
	Kind ActorKind `json:"kind" enum:"person,agent,session,hook,schedule,worker,system"`
	ID   string    `json:"id"`
	Name string    `json:"name"`
}

// EventType says why an item changed.
type EventType string

// The types of event.
const (
	EventCreated   EventType = "created"
	EventUpdated   EventType = "updated"
	EventCommented EventType = "commented" // text for the thread alone: a comment, a late result
	EventAnswered  EventType = "answered"
	EventClosed    EventType = "closed"
	EventUndone    EventType = "undone"
	EventClaimed   EventType = "claimed"
	EventDelivered EventType = "delivered"
	EventFinished  EventType = "finished"
	EventRedacted  EventType = "redacted"
	EventSettled   EventType = "settled" // it follows from a change to another item
)

// Event is one entry of an item's thread.
type Event struct {
	Seq    int64     `json:"seq"`
	Type   EventType `json:"type"`
	Item   string    `json:"item"`
	Actor  Actor     `json:"actor"`
	At     time.Time `json:"at"`
	Change Fields    `json:"change"`
	Text   string    `json:"text,omitempty" doc:"Words that changed no field, such as the cause of a failure."`
	Answer *Answer   `json:"answer,omitempty" doc:"The answer given, on the item or on one of its asks."`
}

// Fields holds the new value of each field that an event changed.
type Fields struct {
	Title    *string   `json:"title,omitempty"`
	Body     *string   `json:"body,omitempty"`
	Note     *string   `json:"note,omitempty"`
	Result   *string   `json:"result,omitempty"`
	Kind     *Kind     `json:"kind,omitempty"`
	Status   *Status   `json:"status,omitempty"`
	Lane     *Lane     `json:"lane,omitempty"`
	Priority *Priority `json:"priority,omitempty"`
	Project  *string   `json:"project,omitempty"`
	Parent   *string   `json:"parent,omitempty"`
	Owner    *string   `json:"owner,omitempty"`
	Agent    *string   `json:"agent,omitempty"`
	Runtime  *string   `json:"runtime,omitempty"`
	Offer    *Offer    `json:"offer,omitempty"`
}

// EventQuery selects a page of an item's events.
type EventQuery struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"200" doc:"Defaults to 200."`
	Cursor string `query:"cursor" doc:"The next of the page before."`
	Newest bool   `query:"newest" doc:"Start at the newest event and page backwards."`
}

// Events is a page of events. A page of long texts may hold fewer than asked for.
type Events struct {
	Events []Event `json:"events" nullable:"false"`
	Next   string  `json:"next" doc:"The cursor of the next page, or empty after the last."`
}

// Change is one element of a stream frame.
type Change struct {
	Seq  int64     `json:"seq"`
	Type EventType `json:"type"`
	Item Row       `json:"item" doc:"The row after this change, or a newer one."`
}

// StreamEvent names the server-sent event whose data is a JSON array of Change.
const StreamEvent = "changes"

// Other server-sent events. They repeat the stream's current id and are not
// replayed, so they only say that something is worth reading again.
const (
	MarksEvent    = "marks"    // to one person: their marks on an item have changed
	ActivityEvent = "activity" // to browsers: an item's log, files or usage has grown, or with no item, the workers have changed
	NewsEvent     = "news"     // on /api/v1/news: a workspace has changed
)

// Signal is the data of those events.
type Signal struct {
	Item      string `json:"item,omitempty"`
	Workspace string `json:"workspace,omitempty"`
}

// NewComment is words for the thread, which start no agent.
type NewComment struct {
	Text string `json:"text" doc:"Markdown. @name puts the row in that member's inbox."`
}

// Commented is the reply to a NewComment.
type Commented struct {
	Seq       int64    `json:"seq"`
	Mentioned []string `json:"mentioned" nullable:"false" doc:"The ids of the members whom it names."`
}

// Redaction names what to remove from a whole workspace: some text, or all that one event said.
type Redaction struct {
	Text string `json:"text,omitempty" doc:"At least 8 characters, matched exactly."`
	Seq  int64  `json:"seq,omitempty" doc:"An event's sequence."`
}

// Redacted is the reply to a Redaction.
type Redacted struct {
	Items int   `json:"items" doc:"How many items held the text."`
	Files int64 `json:"files" doc:"How many files held it, and were deleted."`
	Diffs int64 `json:"diffs" doc:"How many files of stored diffs held it."`
	Notes int   `json:"notes" doc:"How many notes held it, in any version."`
}
