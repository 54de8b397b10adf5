package api

import "time"

// Member is a person in a workspace.
type Member struct {
	ID       string `json:"id"`
	Email    string `json:"email" doc:"Empty if the identity provider gave none."`
	Verified bool   `json:"verified" doc:"Whether the operator or the identity provider vouches for the email."`
	Name     string `json:"name" doc:"How they are shown: their own name or else their email, marked if that is unverified."`
	Role     string `json:"role" enum:"owner,admin,member,viewer"`
	ByGroup  bool   `json:"by_group" doc:"The membership follows the identity provider's groups at each sign-in."`
}

// Members is a workspace's people, in the order in which they joined.
type Members struct {
	Members []Member `json:"members" nullable:"false"`
}

// MemberPatch changes a member's role.
type MemberPatch struct {
	Role string `json:"role" enum:"owner,admin,member,viewer"`
}

// NewInvitation asks for a link that lets one person join.
type NewInvitation struct {
	Email string `json:"email" doc:"Whom it is meant for. Whoever holds the link can use it."`
	Role  string `json:"role,omitempty" enum:"owner,admin,member,viewer" doc:"Defaults to member."`
}

// Invitation is a link that has not been used.
type Invitation struct {
	ID        string    `json:"id"`
	Email     string    `json:"email"`
	Role      string    `json:"role" enum:"owner,admin,member,viewer"`
	ExpiresAt time.Time `json:"expires_at"`
	URL       string    `json:"url,omitempty" doc:"Shown once, when it is made."`
}

// Invitations is a workspace's open invitations, newest first.
type Invitations struct {
	Invitations []Invitation `json:"invitations" nullable:"false"`
}

// Workspace is a workspace as one of its members sees it.
type Workspace struct {
	Slug     string `json:"slug" doc:"Its name in URLs, which never changes."`
	Name     string `json:"name"`
	Archived bool   `json:"archived"`
	Role     string `json:"role" enum:"owner,admin,member,viewer" doc:"The caller's."`
}

// Workspaces is a person's workspaces.
type Workspaces struct {
	Workspaces []Workspace `json:"workspaces" nullable:"false"`
}

// NewWorkspace asks for a workspace that the caller owns.
type NewWorkspace struct {
	Slug string `json:"slug"`
	Name string `json:"name,omitempty" doc:"Defaults to the slug."`
}

// WorkspacePatch changes what it sets.
type WorkspacePatch struct {
	Name     *string `json:"name,omitempty"`
	Archived *bool   `json:"archived,omitempty" doc:"An archived workspace can only be read, and its workers get no work."`
}

// AuditEntry is one line of the audit log.
type AuditEntry struct {
	At     time.Time `json:"at"`
	Person string    `json:"person" doc:"The id of who did it; empty for the operator and the server."`
	By     string    `json:"by"`
	Action string    `json:"action" doc:"Such as token.create."`
	Detail string    `json:"detail"`
}

// AuditPage is part of the audit log, newest first.
type AuditPage struct {
	Entries []AuditEntry `json:"entries" nullable:"false"`
	Next    string       `json:"next" doc:"The cursor of the next page; empty on the last."`
}
