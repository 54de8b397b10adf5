package workflow

import (
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

// ordered gives each step after those that it needs, and otherwise as they were
// written. It finds the faults between steps: unknown names and options, and cycles.
func (p *parser) ordered() (order []api.WorkflowStep) {
	byName, placed := map[string]*step{}, map[string]bool{}
	for _, s := range p.steps {
		byName[s.Name] = s
	}
	var place func(s *step, path []string)
	place = func(s *step, path []string) {
		if placed[s.Name] {
			return
		}
		path = append(path, s.Name)
		for _, name := range s.Needs {
			switch needed, at := byName[name], slices.Index(path, name); {
			case needed == nil:
				p.fail(s.needsAt[name], "there is no step named %.64q.", name)
			case at >= 0:
				p.fail(s.needsAt[name], "these steps form a cycle: %s needs %s.", s.Name, strings.Join(path[at:], ", which needs "))
			default:
				p.checkPick(s, needed)
				place(needed, path)
			}
		}
		placed[s.Name], order = true, append(order, s.WorkflowStep)
	}
	for _, s := range p.steps {
		place(s, nil)
	}
	return order
}

func (p *parser) checkPick(s, gate *step) {
	switch option, conditional := s.If[gate.Name]; {
	case !conditional:
	case gate.Ask == "":
		p.fail(s.needsAt[gate.Name], "%s asks nothing, so it has no pick. Name it under needs:.", gate.Name)
	case gate.Options != nil && !slices.Contains(gate.Options, option):
		p.fail(s.ifAt[gate.Name], "%s has no option %.64q. It has: %.300s.", gate.Name, option, strings.Join(gate.Options, ", "))
	}
}
