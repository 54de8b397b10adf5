// Package auth turns credentials into principals: it makes, stores, resolves
// and ends tokens, browser sessions and sign-in links. It knows nothing of items.
package auth

import (
	"context"
	"errors"
	"slices"
)

// Kind is a kind of credential.
type Kind string

// The kinds of credential.
const (
	KindPersonal Kind = "personal"
	KindBrowser  Kind = "browser"
	KindAgent    Kind = "agent"
	KindWorker   Kind = "worker"
	KindSession  Kind = "session"
	kindLink     Kind = "link" // only ever exchanged for a browser's
)

// Role is what a member may do in a workspace.
type Role string

// The roles.
const (
	RoleViewer Role = "viewer"
	RoleMember Role = "member"
	RoleAdmin  Role = "admin"
	RoleOwner  Role = "owner"
)

var roles = []Role{RoleViewer, RoleMember, RoleAdmin, RoleOwner}

// AtLeast reports whether r may do all that other may.
func (r Role) AtLeast(other Role) bool { return slices.Index(roles, r) >= slices.Index(roles, other) }

// Valid reports whether r is one of the roles.
func (r Role) Valid() bool { return slices.Contains(roles, r) }

// Member is a person in a workspace.
type Member struct {
	PersonID    string
	Email       string
	WorkspaceID string
	Workspace   string // the slug
	Role        Role
}

// Principal is a credential at work in one workspace. Its Member is the person
// who made the credential, with the role that they have now.
type Principal struct {
	Member
	Kind   Kind
	ID     string // the credential's; a session's is the session's id
	Name   string // the credential's
	Shared bool   // a worker that takes everybody's tasks

	Label         string // how the person is shown to others: see Label
	WorkspaceName string
	Archived      bool // the workspace is
	HasSecrets    bool // a session whose task has been given some, or a worker in a workspace with such a task

	entry *entry
}

// IsPerson reports whether the credential stands for the person themselves.
func (p Principal) IsPerson() bool { return p.Kind == KindPersonal || p.Kind == KindBrowser }

var (
	// ErrUnknown means that a credential was never issued, or has ended.
	ErrUnknown = errors.New("the credential is unknown or has ended")
	// ErrChanged means that a credential's rights are no longer what they were.
	ErrChanged = errors.New("the credential's rights have changed")
	// ErrTooFast means that a credential is over its rate limit.
	ErrTooFast = errors.New("the credential is over its rate limit")
)

// Bind gives a context for long work, such as a stream. It is cancelled with
// ErrUnknown or ErrChanged within about a second of the credential's ending or
// changing, on whichever replica that happened.
func (p Principal) Bind(ctx context.Context) (context.Context, context.CancelFunc) {
	bound, cancel := context.WithCancelCause(ctx)
	p.entry.holders.Add(1)
	stop := context.AfterFunc(p.entry.alive, func() { cancel(context.Cause(p.entry.alive)) })
	return bound, func() {
		stop()
		p.entry.holders.Add(-1)
		cancel(context.Canceled)
	}
}
