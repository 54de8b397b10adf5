package workflow

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// stepName is compiled on first use, since its repeat would slow the start of every command.
var stepName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_-]{0,39}$`) })

// step is a step with where its parts were written.
type step struct {
	api.WorkflowStep
	at      *yaml.Node
	needsAt map[string]*yaml.Node
	ifAt    map[string]*yaml.Node
}

// parser reads one workflow.
type parser struct {
	reader
	isAgent func(name string) bool
	steps   []*step
}

// parse fills in a workflow from its source, or refuses it with every fault that it finds.
func parse(w api.Workflow, isAgent func(name string) bool) (api.Workflow, error) {
	top, err := document(w.Source)
	if err != nil {
		return w, err
	}
	p := parser{isAgent: isAgent}
	for _, e := range p.entries(top, "steps: and under it each step by name") {
		switch {
		case e.name == "steps":
			p.readSteps(e.value)
		case e.name == "description":
			w.Description = p.text(e.value)
		case e.name == "name", strings.HasPrefix(e.name, "x-"): // a label for the file, and a home for anchors
		default:
			p.fail(e.key, "a workflow has description and steps, but no %.64q.", e.name)
		}
	}
	if p.steps == nil && p.faults == nil {
		p.fail(top, "there are no steps. Write them under steps:.")
	}
	w.Steps = p.ordered()
	return w, p.refusal()
}

func (p *parser) readSteps(node *yaml.Node) {
	entries := p.entries(node, "each step under its name, as in “build:”, with no dash before it")
	if len(entries) > api.MaxSteps {
		p.fail(entries[api.MaxSteps].key, "there are %d steps, and the limit is %d.", len(entries), api.MaxSteps)
		return
	}
	for _, e := range entries {
		if !stepName().MatchString(e.name) {
			p.fail(e.key, "%.64q can't name a step. Use up to 40 letters, digits, dashes and underscores.", e.name)
		}
		s := &step{WorkflowStep: api.WorkflowStep{Name: e.name}, at: e.key, needsAt: map[string]*yaml.Node{}, ifAt: map[string]*yaml.Node{}}
		before := len(p.faults)
		for _, field := range p.entries(e.value, "the step's fields, such as agent: or ask:") {
			p.readField(s, field)
		}
		if p.steps = append(p.steps, s); len(p.faults) == before {
			p.checkStep(s)
		}
	}
}

func (p *parser) readField(s *step, e entry) {
	switch e.name {
	case "agent":
		if s.Agent = p.text(e.value); s.Agent != "" && !p.isAgent(s.Agent) {
			p.fail(e.value, "this workspace has no agent named %.64q. Add it first.", s.Agent)
		}
	case "runtime":
		s.Runtime = p.text(e.value)
	case "prompt":
		s.Prompt = p.text(e.value)
	case "ask":
		s.Ask = p.words(e.value)
	case "options":
		for _, node := range p.list(e.value) {
			option := p.words(node)
			if slices.Contains(s.Options, option) {
				p.fail(node, "the option %.64q is here twice.", option)
			}
			s.Options = append(s.Options, option)
		}
	case "needs":
		for _, node := range p.list(e.value) {
			s.need(p.text(node), node)
		}
	case "if":
		s.If = map[string]string{}
		for _, pick := range p.entries(e.value, "a gate and its option, as in “if: {approve: yes}”") {
			s.If[pick.name], s.ifAt[pick.name] = p.words(pick.value), pick.value
			s.need(pick.name, pick.key)
		}
	default:
		p.fail(e.key, "a step has agent, runtime, prompt, ask, options, needs and if, but no %.64q.", e.name)
	}
}

func (s *step) need(name string, at *yaml.Node) {
	if s.needsAt[name] == nil {
		s.Needs, s.needsAt[name] = append(s.Needs, name), at
	}
}

func (p *parser) checkStep(s *step) {
	if s.Ask != "" && s.Options == nil {
		s.Options = []string{"yes", "no"}
	}
	switch err := item.CheckNew(new(newItem(s.WorkflowStep, "", ""))); {
	case s.Ask != "" && s.Agent+s.Runtime != "":
		p.fail(s.at, "%s both asks a person and runs an agent. Make it two steps.", s.Name)
	case s.Ask == "" && s.Options != nil:
		p.fail(s.at, "%s has options but no question. Add ask:.", s.Name)
	case s.Ask+s.Agent+s.Runtime+s.Prompt == "":
		p.fail(s.at, "%s does nothing. Give it agent: or prompt:, or ask: to make it a gate.", s.Name)
	case err != nil:
		p.fail(s.at, "%s: %s", s.Name, err)
	}
}
