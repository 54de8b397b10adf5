package api

import "time"

// NewToken asks for a credential in this workspace.
type NewToken struct {
	Kind      string `json:"kind" enum:"personal,agent,worker"`
	Name      string `json:"name,omitempty" maxLength:"100" doc:"Shown as the author of what it writes. Defaults to the kind."`
	Shared    bool   `json:"shared,omitempty" doc:"A worker that takes everybody's tasks. Only admins make one."`
	ExpiresIn int    `json:"expires_in,omitempty" doc:"Seconds until it ends by itself; 0 for never."`
}

// Token is a credential that was just made.
type Token struct {
	ID    string `json:"id"`
	Token string `json:"token" doc:"The secret, shown this once."`
}

// TokenRow is a live credential, without its secret.
type TokenRow struct {
	ID        string     `json:"id"`
	Kind      string     `json:"kind" enum:"personal,agent,worker"`
	Name      string     `json:"name"`
	Shared    bool       `json:"shared"`
	Person    string     `json:"person" doc:"The id of the person who made it."`
	By        string     `json:"by" doc:"That person's name."`
	CreatedAt time.Time  `json:"created_at"`
	UsedAt    *time.Time `json:"used_at" doc:"Its last use, to within a minute; null if there was none."`
	ExpiresAt *time.Time `json:"expires_at"`
}

// Tokens is a list of tokens, newest first.
type Tokens struct {
	Tokens []TokenRow `json:"tokens" nullable:"false"`
}

// Identity says what a token is.
type Identity struct {
	ID        string `json:"id" doc:"The credential's."`
	Kind      string `json:"kind" enum:"personal,browser,agent,worker,session"`
	Name      string `json:"name"`
	Person    string `json:"person" doc:"The id of the person who made it."`
	Workspace string `json:"workspace" doc:"The slug of its workspace."`
	Role      string `json:"role" enum:"owner,admin,member,viewer"`
}
