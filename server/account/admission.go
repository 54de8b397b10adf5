package account

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/oidc"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/team"
)

// Admission is the operator's word on who gets in without an invitation.
type Admission struct {
	Domains []Rule // of verified emails; they seat a person once, when the account is made
	Groups  []Rule // followed at each sign-in
}

// Rule lets in those who match it and, if it names a workspace, seats them there.
type Rule struct {
	Match     string
	Workspace string
	Role      auth.Role
}

// UnmarshalText reads MATCH, MATCH=WORKSPACE or MATCH=WORKSPACE:ROLE. The match may hold = itself.
func (r *Rule) UnmarshalText(text []byte) error {
	*r = Rule{Match: strings.TrimSpace(string(text))}
	if i := strings.LastIndex(r.Match, "="); i >= 0 {
		slug, role, _ := strings.Cut(r.Match[i+1:], ":")
		*r = Rule{Match: r.Match[:i], Workspace: slug, Role: cmp.Or(auth.Role(role), auth.RoleMember)}
		if !auth.IsSlug(r.Workspace) || !r.Role.Valid() {
			return fmt.Errorf("%q must end in a workspace's slug and a role, like =acme:member; the roles are owner, admin, member and viewer", text)
		}
	}
	if r.Match == "" {
		return fmt.Errorf("%q names nobody", text)
	}
	return nil
}

// Workspaces gives the slugs that the rules name.
func (a Admission) Workspaces() (slugs []string) {
	for _, rule := range slices.Concat(a.Domains, a.Groups) {
		slugs = append(slugs, rule.Workspace)
	}
	return slugs
}

func (a Admission) byDomain(identity oidc.Identity) (team.Seats, bool) {
	_, domain, _ := strings.Cut(identity.Email, "@")
	return apply(a.Domains, func(match string) bool {
		// Equal lengths keep look-alikes, such as the Kelvin sign, from folding to a letter.
		return identity.Verified && len(match) == len(domain) && strings.EqualFold(match, domain)
	})
}

func (a Admission) byGroup(identity oidc.Identity) (team.Seats, bool) {
	return apply(a.Groups, func(match string) bool { return slices.Contains(identity.Groups, match) })
}

// apply gives the highest role that the matching rules grant in each workspace, and whether any rule matched.
func apply(rules []Rule, matches func(string) bool) (seats team.Seats, matched bool) {
	seats = team.Seats{}
	for _, rule := range rules {
		if matches(rule.Match) {
			matched = true
			if rule.Workspace != "" && rule.Role.AtLeast(seats[rule.Workspace]) {
				seats[rule.Workspace] = rule.Role
			}
		}
	}
	return seats, matched
}

// refusal names the setting that would let somebody in.
func (a Admission) refusal(identity oidc.Identity) error {
	remedy := "can let you in with --allow-domain or --allow-group"
	switch {
	case a.Domains != nil && identity.Email == "":
		remedy = "must have the provider send an email, for --allow-domain to apply"
	case a.Domains != nil && !identity.Verified:
		remedy = "must have the provider mark your email as verified, or set --oidc-trust-email if it never says"
	case a.Groups != nil && identity.Groups == nil:
		remedy = "should check --oidc-groups-claim and --oidc-scope, since the provider sent no groups"
	}
	return api.Forbidden("%s has no account here. Ask a workspace's admin for an invitation. Otherwise, whoever runs this server %s.",
		cmp.Or(identity.Email, "This identity"), remedy)
}
