// Package access says what each kind of credential and each role may do. Which
// items an agent may write to is among the rules of package item.
package access

import (
	"cmp"
	"net/http"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
)

// Ability is something that a principal may be allowed.
type Ability int

// The abilities.
const (
	Read      Ability = iota // the workspace's items, projects and workers
	Write                    // file and patch items
	Decide                   // answer, undo, add a project, make tokens for agents and workers
	Manage                   // what runs on people's machines, settings, invitations
	OwnTokens                // make personal tokens, revoke one's own, leave
	UseTools                 // the MCP endpoint
	Work                     // claim sessions and report on them
	Oversee                  // read the audit log, change and remove members, revoke other people's tokens
	Own                      // archive, restore and purge the workspace, and make and unmake owners
)

// Check refuses, with 403, a principal that lacks the ability. A token never
// outranks the person who made it. What would change an archived workspace's
// work is refused with 423, on which workers wait.
func Check(who auth.Principal, ability Ability) error {
	isAgent := who.Kind == auth.KindAgent || who.Kind == auth.KindSession
	changesWork := ability == Write || ability == Decide || ability == Manage || ability == Work
	switch {
	case who.Kind == auth.KindWorker && ability != Work:
		return api.Forbidden("A worker token only claims sessions and reports on them. Use another kind of token.")
	case ability == Work && who.Kind != auth.KindWorker:
		return api.Forbidden("Only a worker token claims sessions and reports on them.")
	case ability == UseTools && !isAgent:
		return api.Forbidden("The agent tools take an agent token or a session's token.")
	case isAgent && ability != Read && ability != Write && ability != UseTools:
		return api.Forbidden("Only a person may do this. File a question to ask one.")
	case ability == Own && who.Role != auth.RoleOwner:
		return api.Forbidden("Only an owner may do this. Ask one.")
	case (ability == Manage || ability == Oversee) && !who.Role.AtLeast(auth.RoleAdmin):
		return api.Forbidden("Only an admin or an owner may do this. Ask one.")
	case changesWork && !who.Role.AtLeast(auth.RoleMember):
		return api.Forbidden("A viewer, and a viewer's token, can only read. Ask an admin for the member role.")
	case changesWork && who.Archived:
		return api.Refuse(http.StatusLocked, "This workspace is archived, so it can only be read. An owner can restore it.")
	}
	return nil
}

// May reports whether Check would let the principal through.
func May(who auth.Principal, ability Ability) bool { return Check(who, ability) == nil }

// Actor gives the name under which a principal's changes are recorded.
func Actor(who auth.Principal) api.Actor {
	if who.IsPerson() {
		return api.Actor{Kind: api.ActorPerson, ID: who.PersonID, Name: cmp.Or(who.Label, who.Email)}
	}
	return api.Actor{Kind: api.ActorKind(who.Kind), ID: who.ID, Name: who.Name}
}
