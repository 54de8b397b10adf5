package account

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

// Measure records an account's quota.
func (p *Pool) Measure(a Account, quota agent.Quota) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if quota.Resets.IsZero() {
		quota.Resets = time.Now().Add(unknownReset)
	}
	p.state(a).quota = quota
}

// Reserved reports whether all that is left of an account's quota is its owner's.
func (p *Pool) Reserved(a Account) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.state(a).reserved(a)
}

func (s *state) reserved(a Account) bool {
	return a.reserve > 0 && time.Now().Before(s.quota.Resets) && s.quota.Used+a.reserve >= 1
}

// Rest takes an account that has met a usage limit out of use until its reset.
func (p *Pool) Rest(a Account, limit *agent.Refusal) api.Rest {
	p.mu.Lock()
	defer p.mu.Unlock()
	until := limit.Resets.Round(0) // by the wall clock, which goes on while a laptop sleeps
	if until.IsZero() {
		until = time.Now().Add(unknownReset).Round(0)
	} else if !until.After(time.Now()) {
		until = time.Now().Add(leastRest).Round(0)
	}
	p.state(a).rest = api.Rest{Runtime: a.CLI.Name, Account: a.ID, Until: until, Message: limit.Words}
	return p.state(a).rest
}

// Lift ends the rests that were reported to a server and that it doesn't hold,
// as when a person has raised the limit.
func (p *Pool) Lift(reported []api.ModelLogin, held []api.Rest) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, login := range reported {
		k := key{login.Runtime, login.ID}
		if s := p.states[k]; s != nil && !login.RestUntil.IsZero() && s.rest.Until.Equal(login.RestUntil) && !k.rests(held) {
			s.rest, s.quota = api.Rest{}, agent.Quota{}
		}
	}
}

func (k key) rests(rests []api.Rest) bool {
	return slices.ContainsFunc(rests, func(rest api.Rest) bool { return k == key{rest.Runtime, rest.Account} })
}

// SignOut takes a refused login out of use until its files change.
func (p *Pool) SignOut(a Account, refusal *agent.Refusal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.state(a).signedOut[a.Dir()] = signOut{refusal: refusal, until: time.Now().Add(signedOutFor).Round(0), changed: lastChange(a.Dir())}
}

// describe also leaves the account with only its directories that work, if it has any.
func (p *Pool) describe(a *Account, workspace string) (login api.ModelLogin, serves bool) {
	s, now := p.state(*a), time.Now()
	projects, limited := a.projects(workspace)
	login = api.ModelLogin{Runtime: a.CLI.Name, ID: a.ID, Email: a.Email, Projects: projects, Reserved: s.reserved(*a)}
	if now.Before(s.quota.Resets) {
		login.Used, login.ResetsAt = new(max(s.quota.Used, 0)), s.quota.Resets
	}
	if now.Before(s.rest.Until) {
		login.RestUntil, login.Message = s.rest.Until, s.rest.Message
	}

	refused := func(dir string) bool {
		out := s.signedOut[dir]
		return now.Before(out.until) && lastChange(dir).Equal(out.changed)
	}
	if working := slices.DeleteFunc(slices.Clone(a.Dirs), refused); len(working) > 0 {
		a.Dirs = working
	}
	switch {
	case a.Missing:
		login.SignedOut, login.Remedy = true, fmt.Sprintf("Nobody is signed in to %s. Run `%s` on the worker.", a.Dir(), a.CLI.SignIn(a.Dir()))
	case refused(a.Dir()):
		out := s.signedOut[a.Dir()].refusal
		login.SignedOut, login.Remedy, login.Message = true, out.Remedy, cmp.Or(out.Words, login.Message)
	}
	return login, !a.Excluded && (!limited || len(projects) > 0)
}

func usable(login api.ModelLogin) bool {
	return !login.SignedOut && !login.Reserved && login.RestUntil.IsZero()
}
