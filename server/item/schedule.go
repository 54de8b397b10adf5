package item

import (
	"cmp"
	"slices"

	"github.com/intray/intray/server/api"
)

// The breaker on agents that hand work to each other: past either bound, a task is a proposal again.
const (
	maxChain   = 4
	maxSpawned = 10
)

// schedule decides whether a new task is proposed, waits or is queued.
func (m *move) schedule(it *Item, in api.NewItem) error {
	if it.Kind != api.KindTask {
		if in.After != nil || !in.NotBefore.IsZero() {
			return api.Invalid("Only a task waits. Leave after and not_before out.")
		}
		return nil
	}
	switch parent := m.get(it.Parent); {
	case m.byPerson():
		it.Sponsor = m.actor.ID
	case m.origin.Sponsor != "":
		it.Sponsor, it.Owner, it.Quiet = m.origin.Sponsor, m.origin.Sponsor, m.origin.Quiet
	case m.startsItself(it, parent):
		// It runs where its parent runs, and as its parent or the named agent does.
		it.Sponsor, it.Chain = parent.Sponsor, parent.Chain+1
		if a := m.agent(it.Agent); it.Agent != "" {
			it.Runtime, it.Model, it.Effort, it.Labels = a.Runtime, a.Model, a.Effort, a.Labels
		} else {
			it.Runtime, it.Model, it.Effort, it.Labels = parent.Runtime, parent.Model, parent.Effort, parent.Labels
		}
	default:
		it.Proposed = true
	}
	it.Parked = in.Start == api.StartLater
	if err := m.wait(it, &in.After, &in.NotBefore); err != nil {
		return err
	}
	m.startIfFree(it)
	return nil
}

// startsItself reports whether a session's task needs no yes, in an autonomous project.
func (m *move) startsItself(it, parent *Item) bool {
	return m.actor.Kind == api.ActorSession && m.board.Autonomous[it.Project] && it.Project == parent.Project &&
		parent.Chain < maxChain && parent.Spawned < maxSpawned && parent.Unvetted == nil && !parent.Session.Plan
}

// Agreement is a sponsor's yes to a version of an agent.
type Agreement struct{ Sponsor, Agent string }

// agent gives a named agent. A person chooses it as it is; others act on a sponsor's earlier yes.
func (m *move) agent(name string) api.Agent {
	if a, ok := m.board.Agreed[Agreement{cmp.Or(m.origin.Sponsor, m.party()), name}]; ok && !m.byPerson() && m.board.Agents[name].Name != "" {
		return a
	}
	return m.board.Agents[name]
}

// assign gives a task to a named agent, or to none, whose settings fill in those that the task leaves open.
func (m *move) assign(task *Item, name string) error {
	a := m.agent(name)
	if a.Name != name {
		return api.Invalid("This workspace has no agent named %.64q. Add it first, or leave agent out.", name)
	}
	if task.Runtime == api.RuntimeAuto {
		task.Runtime = cmp.Or(a.Runtime, task.Runtime)
	}
	task.Agent, task.Timeout = name, a.Timeout
	task.Model, task.Effort = cmp.Or(task.Model, a.Model), cmp.Or(task.Effort, a.Effort)
	task.Labels = distinct(slices.Concat(task.Labels, a.Labels))
	return nil
}

// unassign takes back the settings that a task shares with its agent, to make way for another's.
func (m *move) unassign(task *Item) {
	a := m.board.Agents[task.Agent]
	if task.Runtime == a.Runtime {
		task.Runtime = api.RuntimeAuto
	}
	if task.Model == a.Model {
		task.Model = ""
	}
	if task.Effort == a.Effort {
		task.Effort = ""
	}
	task.Labels = without(task.Labels, func(label string) bool { return slices.Contains(a.Labels, label) })
}
