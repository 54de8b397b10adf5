package account

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

const (
	// unknownReset stands in for a reset time that the provider didn't give.
	unknownReset = time.Hour
	// leastRest keeps a reset time in the past from sending tasks round in a loop.
	leastRest = time.Minute
	// signedOutFor is when a refused login is tried again unchanged: a bill may have been paid.
	signedOutFor = time.Hour
)

// Pool is the accounts of a machine. It looks for them afresh at every call, and
// is safe for concurrent use.
type Pool struct {
	CLIs  []agent.CLI
	Env   []string // the agents'
	Host  string
	Rules Rules

	mu     sync.Mutex
	states map[key]*state // of the accounts that are there
	picks  int
}

type key struct{ runtime, id string }

// state is what sessions have learnt of an account.
type state struct {
	picked    int // the pool's count of picks at its last
	quota     agent.Quota
	rest      api.Rest
	signedOut map[string]signOut // by directory
}

type signOut struct {
	refusal        *agent.Refusal
	until, changed time.Time
}

// List gives every account in order of use, the excluded too.
func (p *Pool) List() []Account {
	var all []Account
	for _, cli := range p.CLIs {
		all = append(all, p.find(cli)...)
	}
	for i := range all {
		p.Rules.apply(&all[i])
	}
	return all
}

// Unmatched gives the names in the rules that fit no account, as a misspelt one doesn't.
func (p *Pool) Unmatched() []string {
	all := p.List()
	names := slices.Concat(p.Rules.Exclude, slices.Sorted(maps.Keys(p.Rules.Projects)), slices.Sorted(maps.Keys(p.Rules.Reserve)))
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(all, func(a Account) bool { return a.isNamed(name) })
	})
}

// Report describes the accounts that serve a workspace. It also names the
// runtimes that the owner's rules leave with none there.
func (p *Pool) Report(workspace string) (logins []api.ModelLogin, barred []string) {
	all := p.List()
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.states, func(k key, _ *state) bool {
		return !slices.ContainsFunc(all, func(a Account) bool { return a.key() == k })
	})
	for _, cli := range p.CLIs {
		barred = append(barred, cli.Name)
	}
	for _, a := range all {
		login, serves := p.describe(&a, workspace)
		if !serves {
			continue
		}
		barred = slices.DeleteFunc(barred, func(runtime string) bool { return runtime == login.Runtime })
		if !a.Assumed || !usable(login) {
			logins = append(logins, login)
		}
	}
	return logins, barred
}

// Pick gives the runtime's usable account that has waited longest for a session.
func (p *Pool) Pick(runtime, workspace, project string, rests []api.Rest) (picked Account, ok bool) {
	all := p.List()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, a := range all {
		login, serves := p.describe(&a, workspace)
		fits := serves && login.Runtime == runtime && (login.Projects == nil || slices.Contains(login.Projects, project))
		if fits && !a.key().rests(rests) && usable(login) && (!ok || p.state(a).picked < p.state(picked).picked) {
			picked, ok = a, true
		}
	}
	if ok {
		p.picks++
		p.state(picked).picked = p.picks
	}
	return picked, ok
}

func (a Account) key() key { return key{a.CLI.Name, a.ID} }

func (p *Pool) state(a Account) *state {
	if p.states == nil {
		p.states = map[key]*state{}
	}
	if p.states[a.key()] == nil {
		p.states[a.key()] = &state{signedOut: map[string]signOut{}}
	}
	return p.states[a.key()]
}
