package item

import (
	"time"

	"github.com/intray/intray/server/api"
)

// MaxDepth bounds how many ancestors an item may be moved under.
const MaxDepth = 100

// settings applies the fields that only people change. The caller has checked
// that a project or an owner exists.
func (p *patch) settings(in api.Patch) error {
	it := p.item
	if in.Agent != nil && p.byPerson() {
		p.unassign(it)
	}
	if sets(p, "priority", in.Priority) {
		it.Priority = *in.Priority
	}
	if sets(p, "project", in.Project) {
		it.Project = *in.Project
	}
	if sets(p, "owner", in.Owner) {
		it.Owner = *in.Owner
	}
	if sets(p, "runtime", in.Runtime) {
		it.Runtime = *in.Runtime
	}
	if sets(p, "plan", in.Plan) {
		it.Plan = *in.Plan
	}
	if sets(p, "model", in.Model) {
		it.Model = *in.Model
	}
	if sets(p, "effort", in.Effort) {
		it.Effort = *in.Effort
	}
	if sets(p, "labels", in.Labels) {
		it.Labels = *in.Labels
	}
	if sets(p, "agent", in.Agent) {
		if err := p.assign(it, *in.Agent); err != nil {
			return err
		}
	}
	if sets(p, "parent", in.Parent) {
		if err := p.checkParent(*in.Parent); err != nil {
			return err
		}
		it.Parent = *in.Parent
	}
	if sets(p, "start", in.Start) {
		p.start(*in.Start)
	}
	if after, notBefore := sets(p, "after", in.After), sets(p, "not_before", in.NotBefore); after || notBefore {
		return p.postpone(in)
	}
	return nil
}

// postpone makes a task wait. If that leaves a waiting task nothing to wait for, it starts.
func (p *patch) postpone(in api.Patch) error {
	it, waited := p.item, p.item.waits()
	if it.Kind != api.KindTask || it.Steps != nil || it.Flow != nil {
		return api.Invalid("Only a task outside a workflow can be made to wait. Snooze other items instead.")
	}
	if err := p.wait(it, in.After, in.NotBefore); err != nil {
		return err
	}
	if it.waits() {
		it.Status, it.Closed, it.Parked = api.StatusOpen, false, false
		p.stop(it, p.actor.Name+" postponed the task.")
	} else if waited {
		p.startIfFree(it)
	}
	return nil
}

// sets reports whether the patch has the field and comes from a person.
func sets[T any](p *patch, field string, value *T) bool {
	return value != nil && (p.byPerson() || p.allow(field, "only people change it"))
}

func (p *patch) checkParent(id string) error {
	for depth := 0; id != ""; depth++ {
		if id == p.item.ID || depth == MaxDepth {
			return api.Invalid("That parent would put the item under itself, or more than %d deep. Choose another.", MaxDepth)
		}
		ancestor, err := p.find(id)
		if err != nil {
			return err
		}
		id = ancestor.Parent
	}
	return nil
}

func (p *patch) start(when api.Start) {
	it := p.item
	switch {
	case it.Kind != api.KindTask:
		p.allow("start", "only tasks run")
	case it.Steps != nil && it.waits():
		p.allow("start", "a workflow's run starts its own steps")
	case when == api.StartLater:
		it.Status, it.Closed, it.Parked = api.StatusOpen, false, true
		p.stop(it, p.actor.Name+" parked the task.")
	case it.Proposed:
		p.allow("start", "a proposal starts when a person picks Run")
	case it.Flow != nil && it.waits() && !it.Failed && !it.Parked:
		p.allow("start", "a workflow's step starts when those that it needs are over")
	default:
		if p.actor.ID == it.Sponsor && it.Unvetted != nil {
			it.Unvetted, p.action.Final = nil, true // it is the yes to teammates' words
		}
		if it.Taker = nil; it.Flow == nil { // a step that is retried still waits for its gates
			it.After, it.NotBefore = nil, time.Time{}
		}
		p.wake(it, 0)
	}
}
