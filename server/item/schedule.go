package item

import "github.com/intray/intray/server/api"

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
	case m.startsItself(it, parent):
		// It runs where its parent runs, and as its parent does.
		it.Sponsor, it.Chain = parent.Sponsor, parent.Chain+1
		it.Runtime, it.Model, it.Effort, it.Labels = parent.Runtime, parent.Model, parent.Effort, parent.Labels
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
