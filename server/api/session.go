package api

import "time"

// State is where a session is: queued, running, or one of its ends.
type State string

// The states of a session.
const (
	StateQueued   State = "queued"
	StateRunning  State = "running"
	StateDone     State = "done"     // the agent finished
	StateReleased State = "released" // the worker gave it back; no attempt is used
	StateLost     State = "lost"     // the lease lapsed
	StateFailed   State = "failed"   // the agent failed; an attempt is used
	StateStopped  State = "stopped"  // a person or a guard ended it
)

// Session is one run of an agent on a task.
type Session struct {
	ID        string    `json:"id"`
	State     State     `json:"state" enum:"queued,running,done,released,lost,failed,stopped"`
	Epoch     int       `json:"epoch"`
	Worker    string    `json:"worker" doc:"The name of the worker that claimed it."`
	Runtime   string    `json:"runtime,omitempty"`
	Cause     string    `json:"cause,omitempty" doc:"Why it ended, unless it is done."`
	StartedAt time.Time `json:"started_at,omitzero"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
	Usage     *Usage    `json:"usage,omitempty" doc:"Left out if the worker reported none."`
	Saving    bool      `json:"saving,omitempty" doc:"It was stopped just now, and its worker has yet to send its last checkpoint."`
}

// Usage is what one session has used so far, without the sessions that it resumes.
type Usage struct {
	_      tolerant `additionalProperties:"true"`
	Tokens int64    `json:"tokens" required:"false" minimum:"0" maximum:"1000000000000" doc:"Input and output, without reads from the prompt cache."`
	Cost   *float64 `json:"cost,omitempty" minimum:"0" maximum:"1000000000" doc:"In US dollars. Left out if unknown."`
}

// Sessions is a task's sessions, oldest first.
type Sessions struct {
	Sessions []Session `json:"sessions" nullable:"false"`
}

// tolerant marks a request that may carry fields unknown here, since a worker
// can be newer than its server.
type tolerant = struct{}

// ClaimRequest asks for the first session in the queue that this worker can run.
type ClaimRequest struct {
	_        tolerant `additionalProperties:"true"`
	Runtimes []string `json:"runtimes" required:"false" maxItems:"100" doc:"What the worker can run; claude if left out. An empty list only reports that it is online."`
	Wait     int      `json:"wait,omitempty" minimum:"0" maximum:"600" doc:"Seconds to wait for work."`
	Lands    bool     `json:"lands,omitempty" doc:"It runs projects' commands, and can land a merge."`
}

// Claim is a session that the worker now holds.
type Claim struct {
	ID      string   `json:"id"`
	Item    Item     `json:"item"`
	Epoch   int      `json:"epoch"`
	Token   string   `json:"token" doc:"For the agent. It ends with the session."`
	Brief   string   `json:"brief" doc:"How to work, the task, its thread and the answers. It holds untrusted text."`
	Runtime string   `json:"runtime" doc:"The one of the worker's runtimes to use."`
	Project *Project `json:"project,omitempty"`
	LeaseMS int64    `json:"lease_ms" doc:"The session is lost after this long without a heartbeat."`

	Checkpoint *Checkpoint `json:"checkpoint,omitempty" doc:"The task's latest, if it has one."`
	Rests      []Rest      `json:"rests,omitempty" doc:"The worker's accounts that it must not use now."`

	Author  *Author `json:"author,omitempty" doc:"Whom commits should name: the sponsor. Only in a project with a repository."`
	Consent string  `json:"consent,omitempty" doc:"The digest of the project's commands, if the worker's owner has agreed to them on the server."`
	Merge   *Merge  `json:"merge,omitempty" doc:"Set if the session is a merge, which has no token and no brief."`
	Kit     *Kit    `json:"kit,omitempty" doc:"Left out if the session is given nothing."`
	CatchUp bool    `json:"catch_up,omitempty" doc:"A merge met a conflict or a failure, so merge the base into the checkout before the agent starts."`
}

// Heartbeat renews a session's lease and waits for news.
type Heartbeat struct {
	_         tolerant `additionalProperties:"true"`
	Wait      int      `json:"wait,omitempty" minimum:"0" maximum:"600" doc:"Seconds to wait for news; at most half a lease is used."`
	Delivered []string `json:"delivered,omitempty" maxItems:"1000" doc:"Answers that have reached the agent."`
	Seen      []string `json:"seen,omitempty" maxItems:"1000" doc:"Answers not to send again, though they have not reached the agent."`
	Retake    bool     `json:"retake,omitempty" doc:"If the session was lost and nobody has claimed the task since, carry on."`
	Usage     *Usage   `json:"usage,omitempty"`
}

// News is the reply to a Heartbeat.
type News struct {
	Answers []Answer `json:"answers" nullable:"false"`
	Stop    bool     `json:"stop" doc:"End the agent now."`
	Release string   `json:"release,omitempty" doc:"If set, end the agent, upload a checkpoint and finish as released, with this as the cause."`
}

// Finish ends a session.
type Finish struct {
	_       tolerant `additionalProperties:"true"`
	Outcome State    `json:"outcome" enum:"done,failed,released,stopped"`
	Result  string   `json:"result,omitempty" doc:"The task's result if the outcome is done, else the cause."`
	Output  string   `json:"output,omitempty" doc:"The agent's last words: the result, unless the session wrote one."`
	Retake  bool     `json:"retake,omitempty" doc:"If the session was lost and nobody has claimed the task since, finish it all the same."`
	Park    bool     `json:"park,omitempty" doc:"With released: if a permission request is unanswered, wait for it instead of requeueing."`
	Usage   *Usage   `json:"usage,omitempty"`
	Rest    *Rest    `json:"rest,omitempty" doc:"The account that met a usage limit. It rests before the task is requeued."`

	Unsaved bool         `json:"unsaved,omitempty" doc:"The task's checkpoint lacks some of the work, so it can't be offered for a merge."`
	Failure *Failure     `json:"failure,omitempty" doc:"With failed. No attempt is used."`
	Landed  string       `json:"landed,omitempty" doc:"With done, from a merge: the commit of the base branch that holds the work."`
	Pull    *PullRequest `json:"pull,omitempty" doc:"With done: the pull request that was opened or updated. From a merge, the forge is now to land it."`
}

// Finished is the reply to a Finish.
type Finished struct {
	State State `json:"state" doc:"How the session ended."`
}

// Prefixes that set apart the parts of a log which a reader may fold.
const (
	LogTool   = "→ " // a tool call
	LogOutput = "│ " // a line of its output
)

// Log is a run of a session's log lines. Sending one twice stores it once.
type Log struct {
	_       tolerant `additionalProperties:"true"`
	Offset  int      `json:"offset" required:"false" minimum:"0" maximum:"1000000000" doc:"The number of the first line, from 0."`
	Lines   []string `json:"lines" maxItems:"1000" nullable:"false"`
	Expired bool     `json:"expired,omitempty" readOnly:"true" doc:"The lines are gone, and one in their place says so."`
}

// LogQuery selects a run of log lines.
type LogQuery struct {
	Offset int  `query:"offset" minimum:"0" maximum:"1000000000" doc:"The number of the first line wanted."`
	Tail   bool `query:"tail" doc:"If there are more lines than fit in a reply, give the last ones."`
}
