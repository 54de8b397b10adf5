package api

// The limits of a workflow.
const (
	MaxSteps    = 50
	MaxWorkflow = 32 << 10 // bytes of YAML
	MaxInput    = 64 << 10 // bytes of a run's input, which every step gets
)

// NewWorkflow asks for a workflow.
type NewWorkflow struct {
	Name string `json:"name" doc:"Lower-case letters, digits and dashes."`
	WorkflowPatch
}

// WorkflowPatch replaces a workflow's steps. Runs under way keep theirs.
type WorkflowPatch struct {
	Source string `json:"source" doc:"YAML, at most 32 KiB. A refusal gives the line of each fault."`
}

// Workflow is a graph of agent steps and human gates.
type Workflow struct {
	NewWorkflow
	Description string         `json:"description,omitempty"`
	Steps       []WorkflowStep `json:"steps" nullable:"false" doc:"Each comes after those that it needs."`
	Creator     string         `json:"creator" doc:"The id of the person who made it."`
}

// WorkflowStep is a task for an agent or, if it asks, a gate.
type WorkflowStep struct {
	Name    string            `json:"name"`
	Agent   string            `json:"agent,omitempty"`
	Runtime string            `json:"runtime,omitempty"`
	Prompt  string            `json:"prompt,omitempty"`
	Ask     string            `json:"ask,omitempty"`
	Options []string          `json:"options,omitempty"`
	Needs   []string          `json:"needs,omitempty"`
	If      map[string]string `json:"if,omitempty" doc:"By gate, the option that must be picked."`
}

// Workflows is a workspace's workflows, by name.
type Workflows struct {
	Workflows []Workflow `json:"workflows" nullable:"false"`
}

// NewRun starts a workflow.
type NewRun struct {
	Input   string `json:"input,omitempty" doc:"Plain text for every step, at most 64 KiB."`
	Title   string `json:"title,omitempty" doc:"Defaults to the workflow's name and the input's first line."`
	Project string `json:"project,omitempty" doc:"The slug of the project that the steps work in."`
	Key     string `json:"key,omitempty" doc:"While an item with this key is open, starting returns it."`
}

// Rows is a short list of items.
type Rows struct {
	Items []Row `json:"items" nullable:"false"`
}

// StepState says in a word or two where a step of a run stands.
func (r Row) StepState() string {
	switch {
	case r.Step.Skipped:
		return "skipped"
	case r.Step.Choice != "":
		return "picked: " + r.Step.Choice
	case r.Step.Closed:
		return "cancelled"
	case r.Failed:
		return "failed"
	case r.Lane == LaneInbox, r.Asks != nil:
		return "needs a person"
	case r.Session != "":
		return string(r.Session)
	case r.Lane == LaneDone:
		return "done"
	}
	return "waiting"
}
