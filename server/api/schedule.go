package api

import "time"

// Timing says when a schedule runs.
type Timing struct {
	When string `json:"when" query:"when" doc:"An interval, such as every 6h, or the five fields of cron."`
	Zone string `json:"zone" query:"zone" required:"false" doc:"A time zone, such as Europe/Paris. Defaults to UTC."`
}

// NewSchedule asks for a schedule, which starts either an agent or a workflow.
type NewSchedule struct {
	Name string `json:"name" doc:"Lower-case letters, digits and dashes."`
	Timing
	Agent    string `json:"agent,omitempty"`
	Workflow string `json:"workflow,omitempty"`
	Project  string `json:"project,omitempty" doc:"The slug of the project that its runs work in."`
	Input    string `json:"input,omitempty" doc:"The body of the agent's task, or the workflow's input. At most 64 KiB."`
	Paused   bool   `json:"paused,omitempty"`
}

// Schedule starts work by the clock.
type Schedule struct {
	NewSchedule
	Creator string      `json:"creator" doc:"The id of the person who made it."`
	Sponsor string      `json:"sponsor" doc:"The id of the person in whose name it runs: whoever last changed it."`
	Stopped string      `json:"stopped,omitempty" doc:"Why it can start nothing, even if it is not paused."`
	Next    []time.Time `json:"next" nullable:"false" doc:"Its next runs, unless it is paused or stopped."`
	Log     []Firing    `json:"log" nullable:"false" doc:"Its latest runs and skips, newest first."`
}

// Firing is a run of a schedule, or times in a row at which it started none.
type Firing struct {
	At      time.Time `json:"at" doc:"When it ran, or when the last of the skipped runs was due."`
	Item    string    `json:"item,omitempty" doc:"The task or run that it started."`
	Skipped int       `json:"skipped,omitempty" doc:"How many runs were skipped."`
	Reason  string    `json:"reason,omitempty" doc:"Why they were."`
}

// SchedulePatch changes the fields that it sets. An agent replaces a workflow, and a workflow an agent.
type SchedulePatch struct {
	When     *string `json:"when,omitempty"`
	Zone     *string `json:"zone,omitempty"`
	Agent    *string `json:"agent,omitempty"`
	Workflow *string `json:"workflow,omitempty"`
	Project  *string `json:"project,omitempty"`
	Input    *string `json:"input,omitempty"`
	Paused   *bool   `json:"paused,omitempty"`
}

// Schedules is a workspace's schedules, by name.
type Schedules struct {
	Schedules []Schedule `json:"schedules" nullable:"false"`
}

// Times is the next runs of a Timing.
type Times struct {
	Next []time.Time `json:"next" nullable:"false" doc:"Each has the offset of the time zone."`
}
