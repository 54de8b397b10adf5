package api

import "time"

// How often a worker sends its status, besides whenever that changes, and after how long without one it is offline.
const (
	StatusEvery      = 10 * time.Second
	OfflineAfter     = 30 * time.Second
	CalmStatusEvery  = 50 * time.Second
	CalmOfflineAfter = 2 * time.Minute
)

// How long an idle worker's calls wait for news, in seconds. Proxies often cut a call off at 60.
const (
	ClaimWait  = 50
	ErrandWait = 50
)

// WorkerStatus is what a worker says of itself. Each replaces the last. A
// worker that sends none has no labels, and takes whatever its claims name.
type WorkerStatus struct {
	_           tolerant      `additionalProperties:"true"`
	Version     string        `json:"version,omitempty"`
	Host        string        `json:"host,omitempty"`
	StartedAt   time.Time     `json:"started_at,omitzero" doc:"When its process started."`
	Slots       int           `json:"slots,omitempty" minimum:"0" maximum:"10000"`
	Labels      []string      `json:"labels,omitempty" maxItems:"100"`
	Runtimes    []Runtime     `json:"runtimes,omitempty" maxItems:"100"`
	Accounts    []ModelLogin  `json:"accounts,omitempty" maxItems:"100" doc:"A runtime with none here is taken to need none."`
	Unreachable []Unreachable `json:"unreachable,omitempty" maxItems:"1000"`
	Trouble     string        `json:"trouble,omitempty" doc:"Why it takes no work, such as low disk, and the remedy."`
	Leaving     bool          `json:"leaving,omitempty" doc:"It is shutting down, so no task should wait for it."`
	Calm        bool          `json:"calm,omitempty" doc:"It has nothing to do, so its next status may take 50 seconds."`
	Lands       bool          `json:"lands,omitempty" doc:"It runs projects' commands, lands merges and does errands."`
	Allowed     []string      `json:"allowed,omitempty" maxItems:"1000" doc:"The digests of commands to which its owner has agreed on the machine."`
}

// Runtime is a program that a worker drives, and what it can do.
type Runtime struct {
	_         tolerant `additionalProperties:"true"`
	Name      string   `json:"name"`
	Version   string   `json:"version,omitempty"`
	Models    []string `json:"models,omitempty" maxItems:"100" doc:"Models to suggest."`
	Efforts   []string `json:"efforts,omitempty" maxItems:"100"`
	Steering  bool     `json:"steering,omitempty" doc:"A reply reaches the running agent."`
	Approvals bool     `json:"approvals,omitempty" doc:"It asks for permissions."`
	Plan      bool     `json:"plan,omitempty" doc:"It can be held to reading."`
	Resume    bool     `json:"resume,omitempty" doc:"It carries a conversation on, so follow-ups wait for this worker."`
}

// ModelLogin is an account with a model's provider, as one worker holds it.
type ModelLogin struct {
	_         tolerant  `additionalProperties:"true"`
	Runtime   string    `json:"runtime"`
	ID        string    `json:"id" doc:"The provider's id for the account, which is the same on every machine."`
	Email     string    `json:"email,omitempty"`
	Used      *float64  `json:"used,omitempty" minimum:"0" doc:"The share of its quota that is used, from 0 to 1. Left out if unknown."`
	ResetsAt  time.Time `json:"resets_at,omitzero" doc:"When that quota is renewed."`
	RestUntil time.Time `json:"rest_until,omitzero" doc:"It has met a usage limit, and rests on every worker until this time."`
	Reserved  bool      `json:"reserved,omitempty" doc:"Its owner keeps what is left of the quota, so this worker doesn't use it."`
	SignedOut bool      `json:"signed_out,omitempty"`
	Message   string    `json:"message,omitempty" doc:"The provider's own words for the limit or the sign-out."`
	Remedy    string    `json:"remedy,omitempty" doc:"How to sign in again."`
	Projects  []string  `json:"projects,omitempty" maxItems:"1000" doc:"If set, it serves only these."`
}

// Unreachable is a project whose repository a worker can't, or may not, clone.
type Unreachable struct {
	_       tolerant `additionalProperties:"true"`
	Project string   `json:"project"`
	Repo    string   `json:"repo,omitempty" doc:"As the server gave it. The entry lapses when the project moves to another."`
	Cause   string   `json:"cause,omitempty"`
}

// Rest is the time for which no worker uses an account.
type Rest struct {
	_       tolerant  `additionalProperties:"true"`
	Runtime string    `json:"runtime"`
	Account string    `json:"account" doc:"The account's id."`
	Until   time.Time `json:"until"`
	Message string    `json:"message,omitempty" doc:"The provider's own words."`
}

// Orders is the reply to a WorkerStatus. The server holds back claims by itself,
// so a worker that is paused or resting just goes on claiming.
type Orders struct {
	Rests    []Rest       `json:"rests" nullable:"false" doc:"Those of this worker's accounts."`
	Paused   bool         `json:"paused" doc:"This worker is paused, or everything is."`
	Draining bool         `json:"draining"`
	Repos    []Repository `json:"repos" nullable:"false" doc:"The worker should check that it can reach these."`

	Connectors []Connector `json:"connectors,omitempty" doc:"Those that need consent, which may have been given on the machine."`
}

// Repository is where a project's code is.
type Repository struct {
	Project string `json:"project"`
	Repo    string `json:"repo"`
	Base    string `json:"base"`
	Commands
}

// WorkerMode says whether a worker is given work.
type WorkerMode string

// The modes of a worker.
const (
	WorkerActive   WorkerMode = "active"
	WorkerDraining WorkerMode = "draining" // it finishes its sessions and takes no more
	WorkerPaused   WorkerMode = "paused"   // its sessions are released, too
)

// Worker is a daemon that has called in.
type Worker struct {
	ID       string       `json:"id"`
	Name     string       `json:"name"`
	Owner    string       `json:"owner" doc:"The id of the person whose token it holds."`
	Shared   bool         `json:"shared"`
	Runtimes []string     `json:"runtimes" nullable:"false"`
	Online   bool         `json:"online"`
	SeenAt   time.Time    `json:"seen_at"`
	Mode     WorkerMode   `json:"mode" enum:"active,draining,paused"`
	Running  int          `json:"running" doc:"The sessions that it holds."`
	Tripped  []string     `json:"tripped,omitempty" doc:"Runtimes that it is not given, since they kept failing at start-up."`
	Consents []Consent    `json:"consents,omitempty" doc:"Those that its owner has given on the server."`
	Status   WorkerStatus `json:"status" doc:"Its last, with the rests that other workers have met. Only its owner and admins see account ids."`
}

// WorkerPatch pauses, drains or resumes a worker.
type WorkerPatch struct {
	Mode WorkerMode `json:"mode" enum:"active,draining,paused"`
}

// Workers is a workspace's workers.
type Workers struct {
	Workers    []Worker    `json:"workers" nullable:"false"`
	Connectors []Connector `json:"connectors,omitempty" doc:"Those that need the consent of each worker's owner."`
}
