package api

import "time"

// Kind says what an item is. Questions and reviews are asks.
type Kind string

// The kinds of item.
const (
	KindTask     Kind = "task"
	KindQuestion Kind = "question"
	KindReview   Kind = "review"
	KindDigest   Kind = "digest"
)

// Status is what an item's writers say of it. The lane follows from it.
type Status string

// The statuses.
const (
	StatusOpen    Status = "open"
	StatusBlocked Status = "blocked"
	StatusDone    Status = "done"
)

// Lane is the one list that an item is in.
type Lane string

// The lanes.
const (
	LaneInbox   Lane = "inbox"
	LaneWorking Lane = "working"
	LaneLater   Lane = "later"
	LaneDone    Lane = "done"
)

// Priority orders items within a project; urgent ones come before all projects.
type Priority string

// The priorities, highest first.
const (
	PriorityUrgent Priority = "urgent"
	PriorityHigh   Priority = "high"
	PriorityMedium Priority = "medium"
	PriorityLow    Priority = "low"
)

// Start says whether a task is queued or parked.
type Start string

// The values of Start.
const (
	StartNow   Start = "now"
	StartLater Start = "later"
)

// Runtimes with a meaning of their own. Any other name is a worker's command.
const (
	RuntimeAuto    = "auto" // the project's default, else the first agent CLI that can run
	RuntimeClaude  = "claude"
	RuntimeCodex   = "codex"
	RuntimeACP     = "acp"
	RuntimeExample = "example" // the script behind the sample project
)

// AgentRuntimes lists the runtimes that may take an auto task, in order of choice.
func AgentRuntimes() []string { return []string{RuntimeClaude, RuntimeCodex, RuntimeACP} }

// Row is the list form of an item: everything but the long texts.
type Row struct {
	ID        string    `json:"id"`
	Seq       int64     `json:"seq" doc:"The sequence of the item's latest change."`
	Kind      Kind      `json:"kind" enum:"task,question,review,digest"`
	Status    Status    `json:"status" enum:"open,blocked,done"`
	Lane      Lane      `json:"lane" enum:"inbox,working,later,done"`
	Title     string    `json:"title"`
	Summary   string    `json:"summary" doc:"At most 112 characters of plain text."`
	Priority  Priority  `json:"priority" enum:"urgent,high,medium,low"`
	Project   string    `json:"project" doc:"A project's slug, or empty."`
	Parent    string    `json:"parent" doc:"An item's id, or empty."`
	Runtime   string    `json:"runtime"`
	Agent     string    `json:"agent,omitempty"`
	Key       string    `json:"key,omitempty"`
	Owner     string    `json:"owner,omitempty" doc:"The id of the person whose inbox it is in."`
	Sponsor   string    `json:"sponsor,omitempty" doc:"The id of the person who filed or approved the task."`
	Offer     *Offer    `json:"offer" doc:"Null unless options are live."`
	Session   State     `json:"session,omitempty" enum:"queued,running" doc:"The state of the task's live session."`
	Reason    string    `json:"reason,omitempty" doc:"What the item is waiting for."`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`

	Setup
	Failed     bool        `json:"failed,omitempty" doc:"The task is in the inbox because its sessions failed or a guard stopped it."`
	Doing      string      `json:"doing,omitempty" doc:"What the running agent last did. Not in the stream."`
	Asks       []string    `json:"asks,omitempty" doc:"The task's open asks."`
	After      []string    `json:"after,omitempty" doc:"The items that the task still waits for."`
	NotBefore  time.Time   `json:"not_before,omitzero" doc:"When the task will start."`
	Decider    string      `json:"decider,omitempty" doc:"The id of the only person who may pick, if it is their machine that would run it."`
	Permission *Permission `json:"permission,omitempty" doc:"Set if the item is a permission request."`
	Steps      []string    `json:"steps,omitempty" doc:"The steps of a workflow's run."`
	Step       *RunStep    `json:"step,omitempty" doc:"Set if the item is a step of a workflow's run, which is its parent."`

	Merging string       `json:"merging,omitempty" doc:"The commit that the task's live session is to land."`
	Merged  string       `json:"merged,omitempty" doc:"The commit with which its work last landed."`
	Pull    *PullRequest `json:"pull,omitempty"`
	Preview *Preview     `json:"preview,omitempty"`
	TakenBy string       `json:"taken_by,omitempty" doc:"The id of the person who has taken the task over."`
	Marks
}

// RunStep is an item's place in a workflow's run.
type RunStep struct {
	Name    string   `json:"name"`
	Needs   []string `json:"needs,omitempty" doc:"The ids of the steps before it."`
	Skipped bool     `json:"skipped,omitempty" doc:"A gate chose another branch."`
	Closed  bool     `json:"closed,omitempty" doc:"A person closed it, or cancelled its run."`
	Choice  string   `json:"choice,omitempty" doc:"The option picked, at a gate."`
}

// Setup is how a task is run, beyond its runtime.
type Setup struct {
	Plan   bool     `json:"plan,omitempty" doc:"The agent only reads until a person picks an option."`
	Model  string   `json:"model,omitempty" doc:"Defaults to the project's, else the runtime's own."`
	Effort string   `json:"effort,omitempty" doc:"How hard the model reasons, in the runtime's own words."`
	Labels []string `json:"labels,omitempty" doc:"Only a worker with all of these, and the project's, takes it."`
}

// Item is a row with its long texts, which are Markdown.
type Item struct {
	Row
	Body   string `json:"body"`
	Note   string `json:"note"`
	Result string `json:"result"`
}

// NewItem files an item. Only the title is required.
type NewItem struct {
	Title    string   `json:"title" doc:"At most 300 characters."`
	Body     string   `json:"body,omitempty" doc:"Markdown, at most 1 MiB."`
	Kind     Kind     `json:"kind,omitempty" enum:"task,question,review,digest" doc:"Defaults to task."`
	Project  string   `json:"project,omitempty" doc:"Defaults to the parent's project."`
	Parent   string   `json:"parent,omitempty" doc:"A session's items are always children of its task."`
	Priority Priority `json:"priority,omitempty" enum:"urgent,high,medium,low" doc:"Defaults to medium, or for an ask to its task's."`
	Runtime  string   `json:"runtime,omitempty" doc:"Defaults to auto."`
	Agent    string   `json:"agent,omitempty"`
	Options  []Option `json:"options,omitempty" doc:"At most 9."`
	Key      string   `json:"key,omitempty" doc:"While an item with this key is open, filing returns it."`
	Start    Start    `json:"start,omitempty" enum:"now,later" doc:"Defaults to now."`

	Setup
	Owner     string    `json:"owner,omitempty" doc:"A member's id. Only people set it."`
	After     []string  `json:"after,omitempty" doc:"Items that must be finished before the task starts; at most 20."`
	NotBefore time.Time `json:"not_before,omitzero" doc:"The task starts at this time."`
}

// Filed is the reply to NewItem.
type Filed struct {
	Item
	Repeat bool     `json:"repeat,omitempty" doc:"The item was open already; the status is 200."`
	Advice []Advice `json:"advice,omitempty"`
}

// Patch changes the fields that it sets.
type Patch struct {
	Title    *string   `json:"title,omitempty"`
	Body     *string   `json:"body,omitempty"`
	Note     *string   `json:"note,omitempty" doc:"Progress so far."`
	Result   *string   `json:"result,omitempty"`
	Status   *Status   `json:"status,omitempty" enum:"open,blocked,done" doc:"A person's done closes the item."`
	Options  *[]Option `json:"options,omitempty" doc:"An empty list withdraws the offer."`
	Priority *Priority `json:"priority,omitempty" enum:"urgent,high,medium,low"`
	Project  *string   `json:"project,omitempty"`
	Parent   *string   `json:"parent,omitempty"`
	Owner    *string   `json:"owner,omitempty" doc:"A member's id, or empty for the whole team."`
	Agent    *string   `json:"agent,omitempty"`
	Runtime  *string   `json:"runtime,omitempty"`
	Start    *Start    `json:"start,omitempty" enum:"now,later" doc:"Queues or parks a task, and ends its waits."`

	Plan      *bool      `json:"plan,omitempty"`
	Model     *string    `json:"model,omitempty"`
	Effort    *string    `json:"effort,omitempty"`
	Labels    *[]string  `json:"labels,omitempty"`
	After     *[]string  `json:"after,omitempty" doc:"Replaces the items that the task waits for, and stops its session."`
	NotBefore *time.Time `json:"not_before,omitempty" doc:"Stops the task's session and starts it at this time."`
}

// Patched is the reply to a Patch. What is not refused has landed.
type Patched struct {
	Item    Item      `json:"item"`
	Refused []Refusal `json:"refused" nullable:"false"`
	Advice  []Advice  `json:"advice" nullable:"false"`
}

// Refusal names a field of a Patch that did not land.
type Refusal struct {
	Field  string `json:"field"`
	Reason string `json:"reason"`
}

// Advice tells an agent what to mend in a message that was stored all the same.
type Advice struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

// Scope says whose items a list holds.
type Scope string

// The scopes.
const (
	ScopeTeam Scope = "team"
	ScopeMine Scope = "mine" // mine, the unowned and my mentions, with what I snoozed under later
)

// ListQuery selects a page of rows. Its zero value means every lane.
type ListQuery struct {
	Lane    Lane   `query:"lane" enum:"inbox,working,later,done"`
	Scope   Scope  `query:"scope" enum:"mine,team" doc:"Defaults to team."`
	Project string `query:"project" doc:"A project's slug."`
	Q       string `query:"q" maxLength:"300" doc:"Words to find in titles and threads; each may be the start of a word. Matches come newest first."`
	Limit   int    `query:"limit" minimum:"1" maximum:"200" doc:"Defaults to 50."`
	Cursor  string `query:"cursor" doc:"The next of the page before."`
}

// Page is one page of a list.
type Page struct {
	Items []Row  `json:"items" nullable:"false"`
	Next  string `json:"next" doc:"The cursor of the next page, or empty after the last."`
	Seq   int64  `json:"seq" doc:"Stream from here to miss no later change."`
}

// CountQuery selects what is counted.
type CountQuery struct {
	Scope   Scope  `query:"scope" enum:"mine,team" doc:"Defaults to team."`
	Project string `query:"project" doc:"A project's slug."`
}

// Counts is the number of items in each lane.
type Counts struct {
	Inbox   int64 `json:"inbox"`
	Working int64 `json:"working"`
	Later   int64 `json:"later"`
	Done    int64 `json:"done"`
}
