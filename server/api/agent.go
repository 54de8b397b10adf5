package api

// Agent is a named role that tasks can be given to.
type Agent struct {
	Name         string   `json:"name" doc:"Lower-case letters, digits and dashes."`
	Instructions string   `json:"instructions" required:"false" doc:"Added to the brief of each of its tasks."`
	Runtime      string   `json:"runtime" required:"false" doc:"Defaults to auto."`
	Model        string   `json:"model,omitempty"`
	Effort       string   `json:"effort,omitempty"`
	Labels       []string `json:"labels,omitempty" doc:"Only a worker with all of these takes its tasks."`
	Timeout      int      `json:"timeout,omitempty" minimum:"0" doc:"Seconds after which a session is stopped; 0 for no limit of its own."`
	Creator      string   `json:"creator,omitempty" readOnly:"true" doc:"The id of the person who made it."`
}

// AgentPatch changes the fields that it sets.
type AgentPatch struct {
	Instructions *string   `json:"instructions,omitempty"`
	Runtime      *string   `json:"runtime,omitempty"`
	Model        *string   `json:"model,omitempty"`
	Effort       *string   `json:"effort,omitempty"`
	Labels       *[]string `json:"labels,omitempty"`
	Timeout      *int      `json:"timeout,omitempty" minimum:"0"`
}

// Agents is a workspace's agents, by name.
type Agents struct {
	Agents []Agent `json:"agents" nullable:"false"`
}
