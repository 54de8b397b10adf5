package api

import "time"

// MaxCheckpoint is the most bytes that a checkpoint may have.
const MaxCheckpoint = 64 << 20

// Checkpoint describes the latest snapshot of a task's work. Its bytes mean
// nothing to the server.
type Checkpoint struct {
	Base   string    `json:"base" doc:"The commit that the snapshot builds on, or empty if it stands alone."`
	Commit string    `json:"commit" doc:"The snapshot's own commit."`
	Size   int64     `json:"size" doc:"In bytes."`
	Epoch  int       `json:"epoch" doc:"Of the session that uploaded it."`
	At     time.Time `json:"at"`
}

// PastQuery names tasks of which a worker still has a checkout.
type PastQuery struct {
	_     tolerant `additionalProperties:"true"`
	Tasks []string `json:"tasks" maxItems:"1000"`
}

// PastTask is what a worker needs to know before it deletes a checkout.
type PastTask struct {
	ID         string      `json:"id"`
	Closed     bool        `json:"closed" doc:"The task is in the done lane."`
	Live       bool        `json:"live" doc:"It has a queued or running session."`
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
}

// PastTasks is the reply to a PastQuery. It leaves out tasks that this worker never ran.
type PastTasks struct {
	Tasks []PastTask `json:"tasks" nullable:"false"`
}
