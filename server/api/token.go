package api

// NewToken asks for a credential in this workspace.
type NewToken struct {
	Kind   string `json:"kind" enum:"personal,agent,worker"`
	Name   string `json:"name,omitempty" maxLength:"100" doc:"Shown as the author of what it writes. Defaults to the kind."`
	Shared bool   `json:"shared,omitempty" doc:"A worker that takes everybody's tasks. Only admins make one."`
}

// Token is a credential that was just made.
type Token struct {
	ID    string `json:"id"`
	Token string `json:"token" doc:"The secret, shown this once."`
}

// Identity says what a token is.
type Identity struct {
	Kind      string `json:"kind" enum:"personal,browser,agent,worker,session"`
	Name      string `json:"name"`
	Person    string `json:"person" doc:"The id of the person who made it."`
	Workspace string `json:"workspace" doc:"The slug of its workspace."`
	Role      string `json:"role" enum:"owner,admin,member,viewer"`
}
