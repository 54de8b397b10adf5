package api

import "cmp"

// MaxDelivery is the most bytes that a webhook's body may have.
const MaxDelivery = 25 << 20

// HookRules say what a hook makes of its deliveries.
type HookRules struct {
	Events   []string `json:"events,omitempty" doc:"The events that make rows, such as issues or issues.opened. Empty means the source's defaults."`
	Title    string   `json:"title,omitempty" doc:"A template for the title, such as {{issue.title}}. Empty means the source's own."`
	Body     string   `json:"body,omitempty" doc:"A template for the body."`
	Key      string   `json:"key,omitempty" doc:"A template for the key. Deliveries with one key share one row."`
	Project  string   `json:"project,omitempty" doc:"The slug of the project that its tasks go in."`
	Agent    string   `json:"agent,omitempty" doc:"The agent that its tasks are for."`
	Workflow string   `json:"workflow,omitempty" doc:"The workflow that it runs. Needs start."`
	Start    bool     `json:"start,omitempty" doc:"Start work without a yes, sponsored by you. Admins only."`
}

// NewHook asks for an inbound webhook.
type NewHook struct {
	Name   string `json:"name"`
	Source string `json:"source" required:"false" doc:"generic (the default), github, gitlab, linear, sentry or alertmanager."`
	Secret string `json:"secret,omitempty" doc:"A secret that the sender has issued. Left out, Intray makes one."`
	HookRules
}

// Hook is an inbound webhook.
type Hook struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Source string `json:"source"`
	URL    string `json:"url" doc:"Where deliveries go. It takes the hook's signature and no token."`
	Secret string `json:"secret,omitempty" doc:"Shown once, when the hook is made or its secret is rotated."`
	HookRules
	Setup   []string `json:"setup" doc:"What to do at the sender."`
	Creator string   `json:"creator" doc:"The id of the person who made it."`
	Sponsor string   `json:"sponsor,omitempty" doc:"The id of the admin in whose name it starts work."`
}

// Purpose says in a few words what the hook does.
func (h Hook) Purpose() string {
	switch {
	case h.Start:
		return "Starts " + cmp.Or(h.Workflow, h.Agent, "tasks")
	case h.Agent != "":
		return "Proposes tasks for " + h.Agent
	}
	return "Proposes tasks"
}

// HookPatch changes the fields that it sets.
type HookPatch struct {
	Name     *string   `json:"name,omitempty"`
	Events   *[]string `json:"events,omitempty"`
	Title    *string   `json:"title,omitempty"`
	Body     *string   `json:"body,omitempty"`
	Key      *string   `json:"key,omitempty"`
	Project  *string   `json:"project,omitempty"`
	Agent    *string   `json:"agent,omitempty"`
	Workflow *string   `json:"workflow,omitempty"`
	Start    *bool     `json:"start,omitempty"`
}

// Apply gives a hook as the patch would leave it.
func (in HookPatch) Apply(h Hook) Hook {
	h.Name, h.Events, h.Start = *cmp.Or(in.Name, &h.Name), *cmp.Or(in.Events, &h.Events), *cmp.Or(in.Start, &h.Start)
	h.Title, h.Body, h.Key = *cmp.Or(in.Title, &h.Title), *cmp.Or(in.Body, &h.Body), *cmp.Or(in.Key, &h.Key)
	h.Project, h.Agent, h.Workflow = *cmp.Or(in.Project, &h.Project), *cmp.Or(in.Agent, &h.Agent), *cmp.Or(in.Workflow, &h.Workflow)
	return h
}

// HookSecret is the secret that replaces a hook's.
type HookSecret struct {
	Secret string `json:"secret,omitempty" doc:"A secret that the sender has issued. Left out, Intray makes one."`
}

// Hooks is a workspace's hooks, by name.
type Hooks struct {
	Hooks []Hook `json:"hooks" nullable:"false"`
}
