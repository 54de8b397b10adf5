package api

import "time"

// Permission is an action that an agent wants leave for.
type Permission struct {
	Tool    string `json:"tool" maxLength:"100" doc:"What kind of action it is, such as Bash."`
	Action  string `json:"action" doc:"The exact action: a command line, or a tool's whole input. At most 1 MiB; a row has its first 2,000 bytes, and the item's body all of it."`
	Command bool   `json:"command,omitempty" doc:"The action is a shell command line, so a standing permission can cover it."`
	Clipped bool   `json:"clipped,omitempty" readOnly:"true" doc:"The row doesn't show all of the action."`
}

// PermissionRequest asks for a Permission, or waits on for the decision. Asking
// again for the same action makes no second row.
type PermissionRequest struct {
	_ tolerant `additionalProperties:"true"`
	Permission
	Wait int `json:"wait,omitempty" minimum:"0" maximum:"600" doc:"Seconds to wait for the decision."`
}

// Verdict is where a permission request stands.
type Verdict string

// The verdicts. An allow or a deny is given once, for exactly the action that was shown.
const (
	VerdictPending Verdict = "pending"
	VerdictAllow   Verdict = "allow"
	VerdictDeny    Verdict = "deny"
)

// Decision is the reply to a PermissionRequest.
type Decision struct {
	Verdict Verdict `json:"verdict" enum:"pending,allow,deny"`
	Note    string  `json:"note,omitempty" doc:"The person's words, for the agent."`
}

// Standing lets agents run commands that start with a prefix, in one project. It
// holds on shared workers, and on those of the admin who granted it.
type Standing struct {
	ID      string    `json:"id"`
	Project string    `json:"project"`
	Prefix  string    `json:"prefix"`
	By      string    `json:"by" doc:"The name of the person who granted it."`
	At      time.Time `json:"at"`
}

// Standings is a workspace's standing permissions.
type Standings struct {
	Permissions []Standing `json:"permissions" nullable:"false"`
}
