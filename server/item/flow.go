package item

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/intray/intray/server/api"
)

// A workflow's run is a task that waits for its steps, which are ordinary items
// that wait for each other. This file holds the little that sets them apart.

// Step is one step of a run that is to start: a task, or a gate, which is a question with options.
type Step struct {
	api.NewItem
	Name  string
	Needs []string          // the names of earlier steps
	If    map[string]string // for a gate among those, the option that must be picked
}

// Flow is a step's place in its run.
type Flow struct {
	Run    string            `json:"run"`
	Name   string            `json:"name"`
	Inputs []string          `json:"inputs,omitempty"` // the steps that it needs
	If     map[string]string `json:"if,omitempty"`     // by the gate's id
	Quiet  bool              `json:"quiet,omitempty"`  // its result is that of a scheduled run
}

// Choice is the pick at a gate.
type Choice struct {
	Option string `json:"option"`
	Text   string `json:"text,omitempty"` // the sponsor's words with it; a teammate's reach no agent
}

// StartRun files a run and its steps, which come after those that they need. All input
// must be checked. Like File, it gives the open item that has the same key, if there is one.
func (b *Board) StartRun(actor api.Actor, origin Origin, in api.NewItem, steps []Step) (api.Filed, error) {
	var (
		run    *Item
		repeat bool
	)
	err := b.play(actor, func(m *move) (err error) {
		m.origin = origin
		if run, err = m.compose(in); err != nil {
			return err
		}
		if run.Sponsor == "" {
			return api.Forbidden("Only a person, or a schedule or hook of theirs, starts a workflow.")
		}
		if open := m.repeated(run); open != nil {
			m.join(open, run)
			run, repeat = open, true
			return nil
		}
		m.begin(&Item{}, run, api.EventCreated)
		ids := map[string]string{}
		for _, step := range steps {
			if ids[step.Name], err = m.addStep(run, step, ids); err != nil {
				return err
			}
			m.get(ids[step.Name]).Flow.Quiet = run.Quiet && !slices.ContainsFunc(steps, func(s Step) bool { return slices.Contains(s.Needs, step.Name) })
		}
		run.Session, run.Offer, run.After = nil, nil, slices.Clone(run.Steps)
		return nil
	})
	if err != nil {
		return api.Filed{}, err
	}
	return api.Filed{Item: b.Items[run.ID].View(), Repeat: repeat}, nil
}

func (m *move) addStep(run *Item, step Step, ids map[string]string) (string, error) {
	step.Parent = run.ID
	it, err := m.compose(step.NewItem)
	if err != nil {
		return "", err
	}
	it.Flow = &Flow{Run: run.ID, Name: step.Name, If: map[string]string{}}
	for _, name := range step.Needs {
		it.Flow.Inputs = append(it.Flow.Inputs, ids[name])
		if option, ok := step.If[name]; ok {
			it.Flow.If[ids[name]] = option
		}
	}
	if it.Askers, it.After, it.Quiet = nil, slices.Clone(it.Flow.Inputs), false; it.waits() {
		it.Session = nil
	}
	run.Steps = append(run.Steps, it.ID)
	m.begin(&Item{}, it, api.EventCreated)
	return it.ID, nil
}

func (it *Item) isGate() bool { return it.Flow != nil && it.IsAsk() }

// choose is the answer to a gate.
func (r reply) choose(gate *Item) error {
	if r.answer.Option == 0 {
		return api.Invalid("The pick at a gate chooses the branch. Pick an option; words can come with it.")
	}
	gate.Status, gate.Choice, r.answer.Receipt = api.StatusDone, &Choice{Option: r.picked.Text}, api.ReceiptHandled
	if r.actor.ID == r.get(gate.Flow.Run).Sponsor {
		gate.Choice.Text = api.Clip(r.words, maxQuestion)
	}
	return nil
}

// advance moves a step on, now that one which it needs is over. A step is
// skipped if a gate chose otherwise, or if all that it needs was skipped.
func (m *move) advance(d *draft, over *Item) {
	step := d.item
	option, conditional := step.Flow.If[over.ID]
	ran := func(id string) bool { return !m.get(id).Skipped }
	switch {
	case conditional && (over.Choice == nil || over.Choice.Option != option), !slices.ContainsFunc(step.Flow.Inputs, ran):
		step.Status, step.Skipped, step.Silent, step.Offer = api.StatusDone, true, true, nil
		m.cascaded = true
	case step.isGate():
		step.Result, step.ResultNewer = m.results(step.Flow.Inputs), true
	case over.Closed && over.Merged == "":
		m.abandon(d, over)
	default:
		m.startIfFree(step)
	}
}

// endRun gives a run, whose steps are all over, the results of its last ones.
func (m *move) endRun(d *draft) {
	run, needed := d.item, map[string]bool{}
	for _, id := range run.Steps {
		if step := m.get(id); !step.Skipped {
			for _, input := range step.Flow.Inputs {
				needed[input] = true
			}
		}
	}
	last := slices.DeleteFunc(slices.Clone(run.Steps), func(id string) bool { return needed[id] || m.get(id).isGate() || m.get(id).Skipped })
	run.Status, run.ResultNewer = api.StatusDone, true
	run.Result = cmp.Or(m.results(last), "The workflow has ended.")
	// One that ends at a gate has nothing to add to what the person saw there.
	run.Silent = len(last) == 0 || run.Quiet && !slices.ContainsFunc(last, func(id string) bool { return !nothingToReport(m.get(id).Result) })
	d.restated, m.cascaded = append(d.restated, "result"), true
}

// results joins the results of those steps that have one, newest step first.
func (m *move) results(steps []string) string {
	steps = slices.DeleteFunc(slices.Clone(steps), func(id string) bool { return m.get(id).Result == "" || m.get(id).Skipped })
	if len(steps) == 1 {
		return m.get(steps[0]).Result
	}
	var texts []string
	for _, id := range slices.Backward(steps) {
		texts = append(texts, fmt.Sprintf("## %s\n\n%s", m.get(id).Flow.Name, m.get(id).Result))
	}
	return api.Clip(paragraphs(texts...), api.MaxText)
}
